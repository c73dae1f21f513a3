use shared::inputs::Layout;
use shared::manifest::{Calibration, Flag, Manifest, SpanLabel};
use shared::{Error, TEXT_VERSION};

fn encoded(change: impl FnOnce(&mut Manifest<'static>)) -> Vec<u8> {
    let flag = Flag { name: "ade", calibration: Calibration::NONE, threshold: 0.5, curve: Default::default() };
    let mut manifest = Manifest {
        text_version: TEXT_VERSION,
        name: "m",
        rules: Default::default(),
        layout: Layout::Pieces,
        window: 128,
        flags: [flag].into(),
        classes: Default::default(),
        spans: Default::default(),
        provenance: "p",
        scores: "",
    };
    change(&mut manifest);
    postcard::to_slice(&manifest, &mut [0; 256]).unwrap().to_vec()
}

#[test]
fn the_layout_is_postcard() {
    let bytes = b"\x01\x01m\0\0\0\x80\x01\x01\x03ade\0\0\x80\x3f\0\0\0\0\0\0\0\x3f\0\0\0\x01p\0";
    assert_eq!(encoded(|_| {}), bytes);
    assert_eq!(Manifest::from_bytes(bytes).unwrap().flags[0].threshold, 0.5);
}

#[test]
fn another_text_path_is_named_whatever_follows_it() {
    assert_eq!(Manifest::from_bytes(b"\x09\xff\xff"), Err(Error::OtherTextPath(9)));
}

#[test]
fn a_manifest_that_could_never_mark_anything_is_refused() {
    fn span(threshold: f32, start: f32) -> SpanLabel<'static> {
        SpanLabel { name: "drug", crf: shared::crf::Crf { start: [start; 3], ..Default::default() }, threshold }
    }
    let changes: [fn(&mut Manifest<'static>); 5] = [
        |manifest| manifest.window = 0,
        |manifest| manifest.flags[0].threshold = f32::NAN,
        |manifest| manifest.flags[0].calibration.scale = f32::INFINITY,
        |manifest| manifest.spans = [span(f32::NAN, 0.0)].into(),
        |manifest| manifest.spans = [span(0.0, f32::NAN)].into(),
    ];
    for change in changes {
        assert_eq!(Manifest::from_bytes(&encoded(change)), Err(Error::Malformed));
    }
}
