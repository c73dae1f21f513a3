//! XML elements, and the shapes that HL7 version 3 gives them again and again.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::BytesText;

/// How the OIDs of ICH's code lists and namespaces begin.
const ICH: &str = "2.16.840.1.113883.3.989.2.1";

/// ICH's code lists, each with the last number of its OID.
#[derive(Clone, Copy)]
pub enum CodeList {
    MessageType = 1,
    ReportType = 2,
    FirstSender = 3,
    Qualification = 6,
    SenderType = 7,
    Outcome = 11,
    DrugRole = 13,
    Action = 15,
    Observation = 19,
    Grouping = 20,
    Role = 21,
    Relation = 22,
    Characteristic = 23,
}

/// ICH's kinds of identifier, each with the last number of its OID.
#[derive(Clone, Copy)]
pub enum Namespace {
    Report = 1,
    WorldwideCase = 2,
    MessageSender = 11,
    MessageReceiver = 12,
    BatchSender = 13,
    BatchReceiver = 14,
    Batch = 22,
}

pub struct Element {
    name: &'static str,
    attributes: Vec<(&'static str, String)>,
    text: String,
    children: Vec<Element>,
}

pub fn element(name: &'static str) -> Element {
    Element { name, attributes: Vec::new(), text: String::new(), children: Vec::new() }
}

impl Element {
    pub fn set(mut self, attribute: &'static str, value: impl ToString) -> Self {
        self.attributes.push((attribute, legal(&value.to_string())));
        self
    }

    pub fn text(self, text: &str) -> Self {
        Self { text: legal(text), ..self }
    }

    /// Adds a child, unless it is `None`.
    pub fn child(self, child: impl Into<Option<Self>>) -> Self {
        self.children(child.into())
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Puts it inside the element that says how it belongs to its parent.
    pub fn linked(self, link: &'static str, kind: &str) -> Self {
        element(link).set("typeCode", kind).child(self)
    }

    pub fn coded(self, list: CodeList, code: u8) -> Self {
        self.set("code", code).set("codeSystem", format!("{ICH}.1.{}", list as u8))
    }

    /// Says why it has no value.
    pub fn null(self, flavour: &str) -> Self {
        self.set("nullFlavor", flavour)
    }

    pub fn write(&self, writer: &mut Writer<impl Write>) -> io::Result<()> {
        let attributes = self.attributes.iter().map(|(name, value)| (*name, value.as_str()));
        let tag = writer.create_element(self.name).with_attributes(attributes);
        let written = if !self.children.is_empty() {
            tag.write_inner_content(|writer| self.children.iter().try_for_each(|child| child.write(writer)))
        } else if !self.text.is_empty() {
            tag.write_text_content(BytesText::new(&self.text))
        } else {
            tag.write_empty()
        };
        written.map(drop)
    }
}

/// XML 1.0 cannot hold most control characters, even escaped. Each becomes U+FFFD.
fn legal(text: &str) -> String {
    let is_illegal =
        |character| matches!(character, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    text.trim().replace(is_illegal, "\u{fffd}")
}

/// An element that holds `text`, unless that is blank.
pub fn filled(name: &'static str, text: &str) -> Option<Element> {
    (!text.trim().is_empty()).then(|| element(name).text(text))
}

/// Something that has happened.
pub fn act(name: &'static str, class: &str) -> Element {
    role(name, class).set("moodCode", "EVN")
}

/// A part that someone or something plays.
pub fn role(name: &'static str, class: &str) -> Element {
    element(name).set("classCode", class)
}

/// One person, place or thing.
pub fn entity(name: &'static str, class: &str) -> Element {
    role(name, class).set("determinerCode", "INSTANCE")
}

pub fn id(namespace: Namespace, identifier: &str) -> Element {
    element("id").set("root", format!("{ICH}.3.{}", namespace as u8)).set("extension", identifier)
}

pub fn code(list: CodeList, code: u8) -> Element {
    element("code").coded(list, code)
}

/// A value of one of HL7's data types, such as `CE` for a code.
pub fn value(data_type: &str) -> Element {
    element("value").set("xsi:type", data_type)
}

/// A yes, or else no information. E2B allows no "false" in most places.
pub fn yes_or_no_information(is_yes: bool) -> Element {
    if is_yes { value("BL").set("value", true) } else { value("BL").null("NI") }
}

/// An observation, with its code in ICH's list of those.
pub fn observation(kind: u8, value: Element) -> Element {
    act("observation", "OBS").child(code(CodeList::Observation, kind)).child(value)
}
