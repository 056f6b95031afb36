//! Reads an FMU's `modelDescription.xml` (FMI 2.0 section 2.2, FMI 3.0 section 2.4), as far as
//! co-simulation needs it. In co-simulation the FMU has its own solver, and is told to take steps.
//!
//! An FMU (Functional Mock-up Unit) is a simulation model that another tool has exported by the FMI
//! standard.

use std::path::Path;

use flatsat_base::Result;

use super::variables::{ModelVariable, read_variables};
use crate::text::shown;
use crate::xml::{Node, Xml, child, tag};

/// The major version of the FMI standard. Its discriminant is the version's number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    /// FMI 2.0, with its patch releases.
    Fmi2 = 2,
    /// FMI 3.0 and later releases of 3.
    Fmi3 = 3,
}

/// What an FMU says about its model.
pub struct Description {
    /// The version of the standard that the FMU follows.
    pub version: Version,
    /// The name of the model's shared library, without a suffix.
    pub model_identifier: String,
    /// The text by which the library checks that this description is its own. FMI 2 calls it
    /// `guid`.
    pub instantiation_token: String,
    /// Whether the FMU can copy its state in memory, and return to such a copy.
    pub can_get_and_set_state: bool,
    /// Whether the FMU can also turn such a copy into bytes, and back.
    pub can_serialise_state: bool,
    /// The model's time at its start, in seconds.
    pub start_time: f64,
    /// The step that the model suggests, in seconds.
    pub step_size: Option<f64>,
    /// The relative tolerance that the model suggests for its solver.
    pub tolerance: Option<f64>,
    /// The model's variables, in the order of the file.
    pub variables: Vec<ModelVariable>,
}

impl Description {
    /// Parses the `text` of a model description. `path` is only for errors.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let xml = Xml::parse(path, text)?;
        let root = xml.root();
        if tag(root) != "fmiModelDescription" {
            return Err(xml.error(
                root,
                format!("<{}> is no <fmiModelDescription>", shown(tag(root))),
            ));
        }
        let version = read_version(&xml)?;
        let co_simulation = find_co_simulation(&xml)?;
        let [token_attribute, get_and_set_attribute, serialise_attribute] = match version {
            Version::Fmi2 => ["guid", "canGetAndSetFMUstate", "canSerializeFMUstate"],
            Version::Fmi3 => [
                "instantiationToken",
                "canGetAndSetFMUState",
                "canSerializeFMUState",
            ],
        };
        let model_identifier = xml
            .required_attribute(co_simulation, "modelIdentifier")?
            .into();
        let instantiation_token = xml.required_attribute(root, token_attribute)?.into();
        let can_get_and_set_state =
            xml.optional_bool(co_simulation, get_and_set_attribute)? == Some(true);
        let can_serialise_state = can_get_and_set_state
            && xml.optional_bool(co_simulation, serialise_attribute)? == Some(true);
        let start_time = experiment_setting(&xml, "startTime")?.unwrap_or(0.0);
        let experiment_step = experiment_setting(&xml, "stepSize")?;
        let internal_step = xml.optional_number(co_simulation, "fixedInternalStepSize")?;
        Ok(Self {
            version,
            model_identifier,
            instantiation_token,
            can_get_and_set_state,
            can_serialise_state,
            start_time,
            step_size: experiment_step.or(internal_step),
            tolerance: experiment_setting(&xml, "tolerance")?,
            variables: read_variables(&xml, version)?,
        })
    }
}

fn read_version(xml: &Xml) -> Result<Version> {
    let text = xml.required_attribute(xml.root(), "fmiVersion")?;
    // The drafts of FMI 3, such as 3.0-beta.1, had other functions.
    let is_draft = text.contains('-');
    if text.starts_with("2.") {
        Ok(Version::Fmi2)
    } else if text.starts_with("3.") && !is_draft {
        Ok(Version::Fmi3)
    } else {
        Err(xml.error(
            xml.root(),
            format!("FMI {} is not supported, only 2 and 3", shown(text)),
        ))
    }
}

/// The `<CoSimulation>` element. If there is none, the error says what the FMU offers instead.
fn find_co_simulation<'a>(xml: &'a Xml<'a>) -> Result<Node<'a>> {
    let root = xml.root();
    if let Some(element) = child(root, "CoSimulation") {
        return Ok(element);
    }
    let problem = if child(root, "ModelExchange").is_some() {
        "it is for model exchange"
    } else if child(root, "ScheduledExecution").is_some() {
        "it is for scheduled execution"
    } else {
        "it has no interface"
    };
    Err(xml.error(root, format!("{problem}; export it for co-simulation")))
}

/// A number of the `<DefaultExperiment>`, in which the exporter suggests how to run the model.
fn experiment_setting(xml: &Xml, attribute: &str) -> Result<Option<f64>> {
    let Some(experiment) = child(xml.root(), "DefaultExperiment") else {
        return Ok(None);
    };
    let setting = xml.optional_number::<f64>(experiment, attribute)?;
    if setting.is_some_and(|number| !number.is_finite()) {
        return Err(xml.error(experiment, format!("`{attribute}` must be finite")));
    }
    Ok(setting)
}
