//! What an XTCE command has of its base commands. Yamcs 5.12.8 gives the same bytes, unless a test says otherwise.

use crate::{Folder, Output};

/// `SAVE` inherits from `CALL`, and that from `HEAD`. The arguments are the ends of their entry lists and containers.
fn save(of_call: &str, of_save: &str) -> Output {
    let dictionary = format!(
        "<SpaceSystem name='S'><CommandMetaData><ArgumentTypeSet>
        <IntegerArgumentType name='byte'><IntegerDataEncoding/></IntegerArgumentType></ArgumentTypeSet><MetaCommandSet>
        <MetaCommand name='HEAD' abstract='true'><CommandContainer name='head'>
          <EntryList><FixedValueEntry binaryValue='1838' sizeInBits='16'/></EntryList></CommandContainer></MetaCommand>
        <MetaCommand name='CALL'><BaseMetaCommand metaCommandRef='HEAD'/>
          <ArgumentList><Argument name='function' argumentTypeRef='byte'/></ArgumentList>
          <CommandContainer name='call'><EntryList><ArgumentRefEntry argumentRef='function'/></EntryList>{of_call}</CommandContainer></MetaCommand>
        <MetaCommand name='SAVE'><BaseMetaCommand metaCommandRef='CALL'><ArgumentAssignmentList>
          <ArgumentAssignment argumentName='function' argumentValue='77'/></ArgumentAssignmentList></BaseMetaCommand>
          <CommandContainer name='save'><EntryList><FixedValueEntry binaryValue='05' sizeInBits='8'/>{of_save}</CommandContainer></MetaCommand>
        </MetaCommandSet><CommandContainerSet>
        <CommandContainer name='other'><EntryList><FixedValueEntry binaryValue='EE' sizeInBits='8'/></EntryList></CommandContainer>
        <CommandContainer name='longer'><EntryList><FixedValueEntry binaryValue='EE' sizeInBits='8'/></EntryList>
          <BaseContainer containerRef='call'/></CommandContainer>
        </CommandContainerSet></CommandMetaData></SpaceSystem>"
    );
    Folder::with(&[("d.xml", &dictionary)]).run("command --dictionary d.xml SAVE")
}

fn base(name: &str) -> String {
    if name.is_empty() {
        String::new()
    } else {
        format!("<BaseContainer containerRef='{name}'/>")
    }
}

#[test]
fn the_fields_of_each_base_command_come_once_whatever_the_base_container_names() {
    for of_call in ["", "head"] {
        for of_save in ["", "head", "call"] {
            let encoded = save(&base(of_call), &format!("</EntryList>{}", base(of_save)));
            assert_eq!(
                encoded.passes(),
                "18384d05\n",
                "`{of_call}` and `{of_save}`"
            );
        }
    }
}

/// These follow the schema. Yamcs leaves out every container but those of the commands.
#[test]
fn a_container_between_two_commands_or_within_one_keeps_its_place() {
    assert_eq!(
        save("", &format!("</EntryList>{}", base("longer"))).passes(),
        "18384dee05\n"
    );
    assert_eq!(
        save("", "<ContainerRefEntry containerRef='call'/></EntryList>").passes(),
        "1838054d\n"
    );
}

#[test]
fn a_base_container_that_contradicts_the_base_command_is_refused() {
    save("", &format!("</EntryList>{}", base("other")))
        .says(2, &["d.xml:10", "two different beginnings"]);
}
