//! A bundle whose network only looks words up, so that a test knows every result whatever the default model does.

use std::collections::BTreeMap;

use prost::Message;
use shared::bundle::{Bundle, Section, Tag};
use shared::inputs::Layout;
use shared::manifest::{Calibration, Flag, Manifest, OperatingPoint, SpanLabel};
use shared::units::TokenId;
use shared::vocab::{Header, Piece, Scheme, Vocab};
use tamiz::Engine;
use tamiz::engine::probes::Probe;
use tract_onnx::pb::attribute_proto::AttributeType;
use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::tensor_shape_proto::{Dimension, dimension};
use tract_onnx::pb::{
    self, AttributeProto, GraphProto, ModelProto, NodeProto, TensorProto, ValueInfoProto, type_proto,
};

/// The most tokens in a window.
pub const WINDOW: usize = 16;

const OUTSIDE: [f32; 3] = [9.0, 0.0, 0.0];
const BEGIN: [f32; 3] = [0.0, 9.0, 0.0];
const INSIDE: [f32; 3] = [0.0, -9.0, 9.0];

/// Each piece, its logit for `ade`, and its scores for `reaction` and `drug`. The first serves all special tokens.
const PIECES: [(&str, f32, [[f32; 3]; 2]); 7] = [
    ("[UNK]", -4.0, [OUTSIDE, OUTSIDE]),
    ("nausea", 4.0, [BEGIN, OUTSIDE]),
    ("##s", -4.0, [OUTSIDE, OUTSIDE]),
    ("stomach", 4.0, [BEGIN, OUTSIDE]),
    ("ache", -4.0, [INSIDE, OUTSIDE]),
    ("odd", -1.0, [OUTSIDE, OUTSIDE]),
    ("zoloft", -4.0, [OUTSIDE, BEGIN]),
];

pub fn engine() -> Engine {
    Engine::from_bytes(bundle(&sections())).unwrap()
}

pub fn bundle(sections: &[(Tag, Vec<u8>)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    Bundle::write(&sections.iter().map(|(tag, bytes)| Section::new(*tag, bytes)).collect::<Vec<_>>(), &mut bytes)
        .unwrap();
    bytes
}

pub fn sections() -> Vec<(Tag, Vec<u8>)> {
    let empty = vec![0; 4];
    let mut sections = vec![
        (Tag::MANIFEST, manifest()),
        (Tag::VOCAB, vocab()),
        (Tag::COMPOUNDS, empty.clone()),
        (Tag::LISTS, empty),
        (Tag::GRAPH, graph()),
    ];
    let screening = Engine::from_bytes(bundle(&sections)).unwrap().screen("nausea").unwrap();
    sections.push((Tag::PROBES, serde_json::to_vec(&[Probe::new("nausea", screening, Vec::new())]).unwrap()));
    sections
}

fn manifest() -> Vec<u8> {
    let point = |threshold, recall, load| OperatingPoint { threshold, recall, precision: 0.5, load };
    let curve = [point(0.5, 0.8, 0.1), point(0.2, 0.95, 0.3), point(0.01, 0.99, 0.9)].into();
    let manifest = Manifest {
        text_version: shared::TEXT_VERSION,
        name: "toy\x1b[2J",
        rules: Default::default(),
        layout: Layout::Pieces,
        window: WINDOW as u16,
        flags: [Flag { name: "ade", calibration: Calibration::NONE, threshold: 0.5, curve }].into(),
        classes: Default::default(),
        spans: ["reaction", "drug"].map(|name| SpanLabel { name, crf: Default::default(), threshold: 0.5 }).into(),
        provenance: "a table of seven pieces",
        scores: "",
    };
    postcard::to_slice(&manifest, &mut [0; 1024]).unwrap().to_vec()
}

fn vocab() -> Vec<u8> {
    let pieces =
        BTreeMap::from_iter((0..).zip(PIECES).map(|(id, (text, ..))| (text, Piece { id: TokenId(id), score: 0.0 })));
    let (header, mut bytes) =
        (Header { scheme: Scheme::WordPiece, begin: 0, end: 0, unknown: 0, padding: 0 }, Vec::new());
    Vocab::write(header, pieces.iter().map(|(text, piece)| (*text, *piece)), &mut bytes).unwrap();
    bytes
}

fn graph() -> Vec<u8> {
    let table = |name: &str, values: Vec<f32>| TensorProto {
        name: name.into(),
        dims: vec![PIECES.len() as i64, (values.len() / PIECES.len()) as i64],
        data_type: DataType::Float.into(),
        raw_data: values.iter().flat_map(|value| value.to_le_bytes()).collect(),
        ..Default::default()
    };
    let node = |operator: &str, inputs: &[&str], output: &str, attribute| NodeProto {
        op_type: operator.into(),
        input: inputs.iter().map(|&name| name.into()).collect(),
        output: vec![output.into()],
        attribute,
        ..Default::default()
    };
    let over_tokens = vec![
        AttributeProto { name: "axes".into(), r#type: AttributeType::Ints.into(), ints: vec![1], ..Default::default() },
        AttributeProto { name: "keepdims".into(), r#type: AttributeType::Int.into(), i: 0, ..Default::default() },
    ];
    let graph = GraphProto {
        initializer: vec![
            table("flag_table", PIECES.iter().map(|piece| piece.1).collect()),
            table("span_table", PIECES.iter().flat_map(|piece| piece.2).flatten().collect()),
        ],
        node: vec![
            node("Gather", &["flag_table", "input_ids"], "votes", Vec::new()),
            node("ReduceMax", &["votes"], "logits", over_tokens),
            node("Gather", &["span_table", "input_ids"], "emissions", Vec::new()),
        ],
        input: vec![
            value("input_ids", DataType::Int64, &[Some(1), None]),
            value("marks", DataType::Int64, &[Some(1), None, Some(5)]),
        ],
        output: vec![
            value("logits", DataType::Float, &[Some(1), Some(1)]),
            value("emissions", DataType::Float, &[Some(1), None, Some(6)]),
        ],
        ..Default::default()
    };
    let opset_import = vec![pb::OperatorSetIdProto { domain: String::new(), version: 17 }];
    ModelProto { ir_version: 8, opset_import, graph: Some(graph), ..Default::default() }.encode_to_vec()
}

/// An input or an output. `None` is the token axis.
fn value(name: &str, element: DataType, shape: &[Option<i64>]) -> ValueInfoProto {
    let sizes =
        shape.iter().map(|size| size.map_or(dimension::Value::DimParam("T".into()), dimension::Value::DimValue));
    let dim = sizes.map(|size| Dimension { value: Some(size), ..Default::default() }).collect();
    let tensor = type_proto::Tensor { elem_type: element.into(), shape: Some(pb::TensorShapeProto { dim }) };
    let r#type = Some(pb::TypeProto { value: Some(type_proto::Value::TensorType(tensor)), ..Default::default() });
    ValueInfoProto { name: name.into(), r#type, ..Default::default() }
}
