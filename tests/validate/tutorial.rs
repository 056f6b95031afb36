//! Follows docs/tutorial.md: a block marked with a file's name is added to that file, and a console block is run.

use crate::bench::{Bench, assert_says, repository_file};

#[test]
fn the_tutorial_builds_the_balloon_and_prints_what_it_shows() {
    let (bench, mut commands) = (Bench::with(&[]), 0);
    for block in repository_file("docs/tutorial.md")
        .split("```")
        .skip(1)
        .step_by(2)
    {
        let (heading, body) = block.split_once('\n').unwrap();
        if let Some((_, file)) = heading.split_once(" file=") {
            bench.write(
                file,
                &(std::fs::read_to_string(bench.path(file)).unwrap_or_default() + body),
            );
            continue;
        }
        assert_eq!(heading, "console");
        for session in body.split("$ flatsat ").skip(1) {
            let (command, shown) = session.split_once('\n').unwrap();
            let output = bench.run(command);
            assert_eq!(
                output.status,
                Some(i32::from(shown.starts_with("FAIL"))),
                "{command}: {}",
                output.err
            );
            assert_says(
                &output.out,
                &shown
                    .lines()
                    .filter(|line| *line != "...")
                    .collect::<Vec<_>>(),
            );
            commands += 1;
        }
    }
    assert_eq!(commands, 4);
    assert_eq!(
        bench.validate(". hurried.seqn"),
        bench.validate("balloon hurried.seqn")
    );
}
