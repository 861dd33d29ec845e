//! An object that holds many records: as its one list of objects, or as the columns of a data
//! frame.

use std::collections::{HashMap, VecDeque};
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::notation::columns::Layout;
use crate::notation::error::{Cause, Excerpt};

/// One record of a collection.
pub(super) struct Item {
    /// The text of its object.
    pub text: String,
    /// How many lines below the start of the collection it begins.
    pub lines_below: u64,
    /// Names it in a message, since a whole collection may stand on one line.
    pub name: String,
}

/// The keys of an object in the order of the file, with their values unparsed.
pub(super) struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Fields<'de>, D::Error> {
        deserializer.deserialize_map(Fields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Fields<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Fields<'de>, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}

impl<'a> Fields<'a> {
    fn of(value: &'a RawValue) -> Option<Fields<'a>> {
        serde_json::from_str(value.get()).ok()
    }

    fn names_a_record(&self) -> bool {
        Layout::of(self.0.iter().map(|(key, _)| key.as_str())).is_usable()
    }

    /// The records of the object whose text this was parsed from, if it is a collection.
    pub fn items(&self, text: &str) -> Option<Result<VecDeque<Item>, Cause>> {
        self.rows_of_frame().map(Ok).or_else(|| self.items_of_list(text))
    }

    /// Each key is a column, which maps the labels of the rows to their cells.
    fn rows_of_frame(&self) -> Option<VecDeque<Item>> {
        self.names_a_record().then_some(())?;
        let (mut rows, mut places) = (VecDeque::new(), HashMap::new());
        for (name, column) in &self.0 {
            let name = serde_json::to_string(name).ok()?;
            for (label, cell) in Fields::of(column)?.0 {
                // Othello Quest's `position` holds the moves of one game.
                (label != "moves").then_some(())?;
                let place = *places.entry(label).or_insert_with_key(|label| {
                    let name = format!("row {}", Excerpt::of(label));
                    rows.push_back(Item { text: String::new(), lines_below: 0, name });
                    rows.len() - 1
                });
                let row = &mut rows[place].text;
                row.extend([if row.is_empty() { "{" } else { "," }, &name, ":", cell.get()]);
            }
        }
        rows.iter_mut().for_each(|row| row.text.push('}'));
        Some(rows).filter(|rows| !rows.is_empty())
    }

    /// The other keys describe the file, and may hold lists that are not of records.
    fn items_of_list(&self, text: &str) -> Option<Result<VecDeque<Item>, Cause>> {
        let is_record = |item: &&RawValue| Fields::of(item).is_some_and(|it| it.names_a_record());
        let mut lists = self.0.iter().filter_map(|(key, value)| {
            let items: Vec<&RawValue> = serde_json::from_str(value.get()).ok()?;
            items.iter().any(is_record).then_some((key, items))
        });
        let (key, list) = lists.next()?;
        if let Some((other, _)) = lists.next() {
            let [key, other] = [key, other].map(|key| Excerpt::of(key));
            let cause = format!("both {key} and {other} are lists of records; keep one in a file");
            return Some(Err(Cause::Described(cause)));
        }
        let (mut counted, mut lines_below) = (0, 0);
        let item = |(index, item): (usize, &RawValue)| {
            // An unparsed value is a slice of the text.
            let offset = item.get().as_ptr().addr() - text.as_ptr().addr();
            lines_below += text[counted..offset].matches('\n').count() as u64;
            counted = offset;
            Item { text: item.get().to_owned(), lines_below, name: format!("item {}", index + 1) }
        };
        Some(Ok(list.into_iter().enumerate().map(item).collect()))
    }
}
