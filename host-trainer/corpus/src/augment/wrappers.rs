//! Puts a row inside what mail programs, forms and exports leave around a message.

use fastrand::Rng;

use super::edit::replace;
use crate::example::Example;

/// One to a line. `…` stands for the message, `0` for any digit, `§` for any capital and `⏎` for a line break.
const WRAPPERS: &str = include_str!("wrappers.txt");

pub fn wrap(example: &mut Example, rng: &mut Rng) {
    let wrapper = rng.choice(Vec::from_iter(WRAPPERS.lines())).unwrap_or_default();
    let fill = |character| match character {
        '0' => rng.digit(10),
        '§' => rng.uppercase(),
        '⏎' => '\n',
        other => other,
    };
    if let Some((before, after)) = wrapper.chars().map(fill).collect::<String>().split_once('…') {
        replace(example, (0, 0), before);
        example.text.push_str(after);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_wrapper_adds_text_and_a_span_keeps_out_of_it() {
        let row: Example = serde_json::from_str(r#"{"text":"náuseas","spans":{"reaction":[[0,7]]}}"#).unwrap();
        for seed in 0..1000 {
            let mut wrapped = row.clone();
            wrap(&mut wrapped, &mut Rng::with_seed(seed));
            assert!(wrapped.text != row.text && !wrapped.text.contains(['…', '§', '⏎']), "{}", wrapped.text);
            assert_eq!(wrapped.slice(wrapped.spans[&"reaction".into()][0]), "náuseas");
        }
    }
}
