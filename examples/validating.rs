//! Adds a kind of element, a tank that is written in Rust, and uses it from Rhai: runs a script
//! with it, and then validates a sequence on a craft that has it.

mod tank;

use std::path::Path;

use flatsat::report::Report;
use flatsat::{FlightSpec, Result};

const SCRIPT: &str = r#"
    create("draining_tank", "tank", #{ litres: 100 });
    inject("tank.valve", 1);
    run_for("25500 us");
"#;

/// Runs [`SCRIPT`], and returns the litres that are left.
fn run_script() -> Result<i64> {
    flatsat::simulate(flatsat::settings(tank::kinds()?), |simulation| {
        simulation.run_source(Path::new("drain.rhai"), SCRIPT)?;
        let craft = &simulation.craft;
        Ok(craft.machine.peek(craft.handle("tank.litres")?).integer())
    })
}

fn validate_sequence() -> Result<Report> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/tank");
    let flight = FlightSpec::new(folder.join("craft.rhai"), folder.join("vent.seqn"));
    let environment = flatsat::settings(tank::kinds()?).environment;
    flatsat::validate(&flight, environment)
}

fn main() -> Result<()> {
    println!("the script leaves {} l", run_script()?);

    let report = validate_sequence()?;
    println!("the verdict is {}", report.verdict);
    for violation in report.unwaived_violations() {
        println!("{}: {}", violation.rule, violation.message);
    }
    Ok(())
}

#[test]
fn a_script_can_use_the_kind() -> Result<()> {
    // A litre drains in each whole millisecond, and the script runs for 25.5 ms.
    assert_eq!(run_script()?, 100 - 25);
    Ok(())
}

#[test]
fn the_report_blames_the_command_that_drains_the_tank_too_far() -> Result<()> {
    let report = validate_sequence()?;
    assert!(!report.verdict.is_pass());
    assert!(
        report
            .commands
            .iter()
            .all(|command| command.executed.is_some())
    );
    let violations: Vec<_> = report.unwaived_violations().collect();
    assert_eq!(violations.len(), 1);
    assert_eq!(violations[0].rule, "BALLAST");
    // Line 3 of `tank/vent.seqn` is the second `VENT`.
    assert_eq!(violations[0].line, Some(3));
    Ok(())
}
