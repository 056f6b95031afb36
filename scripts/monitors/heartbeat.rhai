// Finds a heartbeat that has stopped: a counter at `path` that has not changed for `timeout`.
// Its only option is `action`, which is "halt" (the default), "warn" or "fail".
import "common" as common;

fn watch(path, timeout) { watch_heartbeat(path, timeout, #{}) }
fn watch(path, timeout, options) { watch_heartbeat(path, timeout, options) }

private fn watch_heartbeat(path, timeout, options) {
    let action = common::settings(options, #{}).action;
    on_condition(unchanged_for(path, timeout), || {
        common::alarm(action, `the heartbeat ${path} has stopped for ${timeout}`)
    })
}
