//! Lays a device's own edits over those that it has imported, item by item.
//!
//! An edit holds all of a record's marks or codes. So correcting one at headquarters must not undo the site's
//! corrections of the others.

use std::collections::BTreeMap;

use crate::review::{Change, Edit};

/// The items that stand after `history`, unless no edit has any.
pub fn overlay<K: Ord + Clone, V: PartialEq + Clone>(
    history: &[Change],
    items: impl Fn(&Edit) -> Option<BTreeMap<K, V>>,
) -> Option<BTreeMap<K, V>> {
    // `None` stands for an item that this device has removed.
    let mut own = BTreeMap::<K, Option<V>>::new();
    let mut standing: Option<BTreeMap<K, V>> = None;
    for change in history {
        let Some(mut edited) = items(&change.edit) else { continue };
        if change.imported {
            edited.retain(|key, _| !own.contains_key(key));
            edited.extend(own.iter().filter_map(|(key, value)| Some((key.clone(), value.clone()?))));
        } else {
            let before = standing.unwrap_or_default();
            let changed = before.keys().chain(edited.keys()).filter(|key| before.get(key) != edited.get(key));
            own.extend(changed.map(|key| (key.clone(), edited.get(key).cloned())));
        }
        standing = Some(edited);
    }
    standing
}
