//! A case as a flat list of fields, which is how it is changed. So two people's changes merge field by field.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use uuid::Uuid;

use super::Case;

/// The most parts in a path. A field that deep, such as a drug's concept, changes as a whole.
const DEPTH: usize = 3;

const MESSAGES: &str = "messages.";

/// Values by their path in a [`Case`]'s JSON, such as `patient.age` or `drugs.1.dose`. In a change, null empties a
/// field. A drug or a reaction that has no field left is gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseFields(pub BTreeMap<String, Value>);

impl CaseFields {
    /// The fields of `case` that are filled in.
    pub fn of(case: &Case) -> Self {
        let mut fields = Self::default();
        fields.add(&[], &json!(case));
        fields
    }

    fn add(&mut self, path: &[&str], value: &Value) {
        match value {
            Value::Object(members) if path.len() < DEPTH => {
                members.iter().for_each(|(name, value)| self.add(&[path, &[name.as_str()]].concat(), value));
            }
            _ if is_empty(value) => {}
            _ => _ = self.0.insert(path.join("."), value.clone()),
        }
    }

    /// Takes on a change.
    pub fn apply(&mut self, change: &Self) {
        self.0.extend(change.0.clone());
        self.0.retain(|_, value| !is_empty(value));
    }

    /// The form. It leaves out a field that fails the [check](Self::check).
    pub fn to_case(&self) -> Case {
        let right = || self.0.iter().filter(|&field| read([field]).is_ok());
        read(&self.0).or_else(|_| read(right())).unwrap_or_default()
    }

    /// Gives the path of the first field that a case does not have or that has the wrong kind of value, and its fault.
    pub fn check(&self) -> Result<(), (&str, serde_json::Error)> {
        self.0.iter().try_for_each(|field| read([field]).map(drop).map_err(|fault| (field.0.as_str(), fault)))
    }

    /// The messages that these fields add to a case.
    pub fn messages(&self) -> impl Iterator<Item = Uuid> {
        let added = self.0.iter().filter(|(_, value)| !is_empty(value));
        added.filter_map(|(path, _)| path.strip_prefix(MESSAGES)?.parse().ok())
    }
}

fn is_empty(value: &Value) -> bool {
    value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

fn read<'a>(fields: impl IntoIterator<Item = (&'a String, &'a Value)>) -> serde_json::Result<Case> {
    let not_a_field = || serde::de::Error::custom("a case has no such field");
    let mut case = json!({});
    for (path, value) in fields.into_iter().filter(|(_, value)| !is_empty(value)) {
        let depth = path.split('.').count();
        if depth > DEPTH || (value.is_object() || value.is_array()) && depth < DEPTH {
            return Err(not_a_field());
        }
        let mut place = &mut case;
        for name in path.split('.') {
            place = place.as_object_mut().ok_or_else(not_a_field)?.entry(name).or_insert_with(|| json!({}));
        }
        *place = value.clone();
    }
    serde_json::from_value(case)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fields(json: Value) -> CaseFields {
        serde_json::from_value(json).unwrap()
    }

    #[test]
    fn a_change_sets_and_empties_single_fields_and_a_row_goes_with_its_last() {
        let concept = json!({"id": "DB00951", "name": "isoniazid"});
        let mut case = fields(json!({"patient.age": 7, "drugs.1.concept": concept, "drugs.2.name": "x"}));
        case.apply(&fields(json!({"patient.age": null, "drugs.1.lot": "A.1", "drugs.2.name": ""})));
        let form = case.to_case();
        assert_eq!((form.patient.age, form.drugs.len(), form.drugs["1"].lot.as_str()), (None, 1, "A.1"));
        assert_eq!(CaseFields::of(&form).to_case(), form);
    }

    #[test]
    fn a_wrong_field_is_named_and_hides_no_other() {
        for (path, value) in [
            ("patient.age", json!("seven")),
            ("patient.shoe", json!(7)),
            ("patient", json!({"age": 7})),
            ("narrative.more", json!("x")),
            ("drugs.1.concept.id", json!("x")),
            ("reactions.1.onset", json!("3/4/27")),
        ] {
            let case = fields(json!({"narrative": "kept", path: value}));
            assert_eq!((case.check().unwrap_err().0, case.to_case().narrative.as_str()), (path, "kept"));
        }
    }
}
