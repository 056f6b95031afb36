//! Generates the JSON Schemas of the reports, from the types that they are written from.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use super::assert_published;

/// Asserts that the repository's file `docs/schemas/NAME.json` holds the schema of `T`.
fn publish<T: JsonSchema>(name: &str, title: &str) {
    let mut schema = SchemaSettings::draft2020_12()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<T>();
    schema.insert("title".into(), title.into());
    assert_published(
        &format!("docs/schemas/{name}.json"),
        &format!("{:#}\n", schema.as_value()),
    );
}

#[test]
fn each_report_has_a_schema() {
    publish::<flatsat_validate::report::Report>("validate", "flatsat validate --json");
    publish::<flatsat_debug::hunt::Report>("hunt", "flatsat hunt --json");
    publish::<flatsat_debug::diff::Report>("diff", "flatsat diff --json");
    publish::<flatsat_executive::board::End>("exec", "flatsat exec --json");
    publish::<flatsat_campaign::Record>("campaign-run", "A line of a campaign's results");
    publish::<flatsat_campaign::Summary>("campaign", "flatsat campaign --json");
}
