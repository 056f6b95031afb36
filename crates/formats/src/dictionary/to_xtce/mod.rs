//! Writes a dictionary as XTCE 1.2, so that a ground system can talk to a craft whose commands and
//! packets come from scripts, from AMPCS or from F Prime.
//!
//! XTCE is the standard XML format for dictionaries of commands and telemetry. AMPCS and F Prime
//! are two other formats of dictionary. A *space system* is XTCE's outermost element.

mod commands;
mod element;
mod telemetry;

use flatsat_base::Result;

use self::element::Element;
use super::Dictionary;

const XML_DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
const XTCE_NAMESPACE: &str = "http://www.omg.org/spec/XTCE/20180204";

impl Dictionary {
    /// Writes the commands, and the packets that scripts have defined, as a space system of this
    /// name.
    pub fn to_xtce(&self, name: &str) -> Result<String> {
        let mut system = Element::new("SpaceSystem")
            .attribute("xmlns", XTCE_NAMESPACE)
            .attribute("name", xtce_name(name));
        if !self.packets.is_empty() {
            system = system.child(telemetry::metadata(&self.packets)?);
        }
        system = system.child(commands::metadata(&self.commands)?);
        Ok(format!("{XML_DECLARATION}\n{system}"))
    }
}

/// A name with `_` in place of each character that XTCE does not allow.
pub fn xtce_name(name: &str) -> String {
    name.replace(
        |character: char| !character.is_ascii_alphanumeric() && character != '-',
        "_",
    )
}

/// The `<UnitSet>` of a type, unless its unit is empty.
fn unit_set(unit: &str) -> Option<Element> {
    if unit.is_empty() {
        return None;
    }
    Some(Element::new("UnitSet").child(Element::with_text("Unit", unit)))
}

/// The `<EnumerationList>` of a type, from each code with its label.
fn enumeration_list<'a>(labels: impl IntoIterator<Item = (i128, &'a String)>) -> Element {
    let enumerations = labels.into_iter().map(|(code, label)| {
        Element::new("Enumeration")
            .attribute("value", code)
            .attribute("label", label)
    });
    Element::new("EnumerationList").children(enumerations)
}
