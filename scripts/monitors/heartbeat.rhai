// A count that has stopped advancing.

import "common" as common;

fn watch(path, patience) { watch_heartbeat(path, patience, #{}) }
fn watch(path, patience, options) { watch_heartbeat(path, patience, options) }

private fn watch_heartbeat(path, patience, options) {
    let action = common::settings(options, #{}).action;
    on_condition(unchanged_for(path, patience), || common::alarm(action, `the heartbeat ${path} has stopped for ${patience}`))
}
