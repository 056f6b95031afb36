//! Tests of which entries an XTCE command inherits from its base commands and base containers.
//!
//! The Yamcs ground system, version 5.12.8, gives the same bytes, unless a test says otherwise.
//!
//! XTCE is the standard XML format for dictionaries of commands and telemetry. A *container* is a
//! list of *entries*, which are the fields of a command's bytes. `passes` asserts that a command
//! succeeded with no warning, and returns what it printed. `location_of(text, dictionary)` gives
//! the file and line of `text`, as an error would name them.

use crate::xtce::location_of;
use crate::{Folder, Output};

/// The parts of the dictionary that the tests vary. `SAVE` inherits from `CALL`, and that from
/// `HEAD`. Each command's container has the command's name in lower case.
#[derive(Debug, Default)]
struct Variant {
    /// The base container of `call`.
    base_of_call: Option<&'static str>,
    /// The base container of `save`.
    base_of_save: Option<&'static str>,
    /// An entry at the end of `save`.
    last_entry_of_save: &'static str,
}

fn base_container(name: Option<&str>) -> String {
    match name {
        Some(name) => format!("<BaseContainer containerRef='{name}'/>"),
        None => String::new(),
    }
}

impl Variant {
    /// The dictionary. `HEAD` contributes the bytes `1838`. `CALL` contributes its argument, which
    /// `SAVE` sets to 77, or `4d`. `SAVE` contributes `05`.
    fn dictionary(&self) -> String {
        let base_of_call = base_container(self.base_of_call);
        let base_of_save = base_container(self.base_of_save);
        let last_entry_of_save = self.last_entry_of_save;
        format!(
            "<SpaceSystem name='S'><CommandMetaData>
              <ArgumentTypeSet>
                <IntegerArgumentType name='byte'><IntegerDataEncoding/></IntegerArgumentType>
              </ArgumentTypeSet>
              <MetaCommandSet>
                <MetaCommand name='HEAD' abstract='true'>
                  <CommandContainer name='head'>
                    <EntryList><FixedValueEntry binaryValue='1838' sizeInBits='16'/></EntryList>
                  </CommandContainer>
                </MetaCommand>
                <MetaCommand name='CALL'>
                  <BaseMetaCommand metaCommandRef='HEAD'/>
                  <ArgumentList><Argument name='function' argumentTypeRef='byte'/></ArgumentList>
                  <CommandContainer name='call'>
                    <EntryList><ArgumentRefEntry argumentRef='function'/></EntryList>
                    {base_of_call}
                  </CommandContainer>
                </MetaCommand>
                <MetaCommand name='SAVE'>
                  <BaseMetaCommand metaCommandRef='CALL'><ArgumentAssignmentList>
                    <ArgumentAssignment argumentName='function' argumentValue='77'/>
                  </ArgumentAssignmentList></BaseMetaCommand>
                  <CommandContainer name='save'>
                    <EntryList>
                      <FixedValueEntry binaryValue='05' sizeInBits='8'/>
                      {last_entry_of_save}
                    </EntryList>
                    {base_of_save}
                  </CommandContainer>
                </MetaCommand>
              </MetaCommandSet>
              <CommandContainerSet>
                <CommandContainer name='unrelated'>
                  <EntryList><FixedValueEntry binaryValue='EE' sizeInBits='8'/></EntryList>
                </CommandContainer>
                <CommandContainer name='after_call'>
                  <EntryList><FixedValueEntry binaryValue='EE' sizeInBits='8'/></EntryList>
                  <BaseContainer containerRef='call'/>
                </CommandContainer>
              </CommandContainerSet>
            </CommandMetaData></SpaceSystem>"
        )
    }

    fn encode_save(&self) -> Output {
        Folder::with(&[("a.xml", &self.dictionary())]).run("command --dictionary a.xml SAVE")
    }
}

#[test]
fn the_fields_of_each_base_command_come_once_whatever_the_base_container_names() {
    for base_of_call in [None, Some("head")] {
        for base_of_save in [None, Some("head"), Some("call")] {
            let variant = Variant {
                base_of_call,
                base_of_save,
                ..Variant::default()
            };
            assert_eq!(variant.encode_save().passes(), "18384d05\n", "{variant:?}");
        }
    }
}

/// These bytes follow the XTCE schema. Yamcs gives others, because it leaves out every container
/// that is not a command's own.
#[test]
fn a_container_between_two_commands_or_within_one_keeps_its_place() {
    let between = Variant {
        base_of_save: Some("after_call"),
        ..Variant::default()
    };
    assert_eq!(between.encode_save().passes(), "18384dee05\n");

    // As an entry of `save`, `call` puts its `4d` there, and not also before the `05`.
    let within = Variant {
        last_entry_of_save: "<ContainerRefEntry containerRef='call'/>",
        ..Variant::default()
    };
    assert_eq!(within.encode_save().passes(), "1838054d\n");
}

#[test]
fn a_base_container_that_contradicts_the_base_command_is_refused() {
    let variant = Variant {
        base_of_save: Some("unrelated"),
        ..Variant::default()
    };
    let location = location_of("containerRef='unrelated'", &variant.dictionary());
    variant
        .encode_save()
        .assert_refused(&[&location, "two different beginnings"]);
}
