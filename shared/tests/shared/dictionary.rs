use std::collections::BTreeMap;

use fastrand::Rng;
use shared::dictionary::Dictionary;

use crate::{dictionary, joined};

#[test]
fn the_layout_is_a_count_then_ends_then_values_then_keys() {
    assert_eq!(dictionary([("bc", [9]), ("a", [7])]), b"\x02\0\0\0\x01\0\0\0\x03\0\0\0\x07\x09abc");
}

#[test]
fn searches_agree_with_a_map() {
    let mut random = Rng::with_seed(1);
    for size in 0..200 {
        let mut key = || joined(&mut random, &["a", "b", "ñ"], 5);
        let map: BTreeMap<String, [u8; 1]> = (0..size % 60).map(|value| (key(), [value])).collect();
        let bytes = dictionary(map.iter().map(|(key, value)| (key.as_str(), *value)));
        let table = Dictionary::<1>::from_bytes(&bytes).unwrap();
        assert!(table.entries().eq(map.iter().map(|(key, value)| (key.as_bytes(), *value))));
        for query in (0..30).map(|_| key()) {
            assert_eq!(table.get(query.as_bytes()), map.get(&query).copied());
            let prefixes = (1..=query.len()).filter_map(|length| Some((length, *map.get(query.get(..length)?)?)));
            assert!(table.search().prefixes(query.as_bytes()).eq(prefixes));
        }
    }
}

#[test]
fn a_table_with_a_wrong_byte_is_refused_or_searched_within_its_bounds() {
    let bytes = dictionary(["a", "ab", "abc", "b"].map(|key| (key, [1])));
    for (index, value) in (0..bytes.len()).flat_map(|index| [0, 2, b'z', 255].map(|value| (index, value))) {
        let mut wrong = bytes.clone();
        wrong[index] = value;
        if let Ok(table) = Dictionary::<1>::from_bytes(&wrong) {
            assert!(table.entries().all(|(key, _)| key.len() < wrong.len()));
            assert!(table.search().prefixes(b"abcd").all(|(length, _)| length <= 4));
        }
    }
}
