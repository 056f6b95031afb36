// A craft that draws more than its array gives is not at rest, since its battery will run down.
//
// A condition compares a variable with a number, and a `test` would be called at each of the body's steps. So a
// difference of two variables is written as a staircase of comparisons.

import "../reference/devices" as devices;

// In W: what the craft draws with every load off, and what each load is a multiple of.
const BASE_LOAD = 300;
const LOAD_STEP = 5;

// The battery's 500 W h lose 1 % to each 2.5 W in the 2 h that a flight waits. `BATTERY_CHARGE` is broken under 40 %.
const WATTS_A_PERCENT = 2.5;
const MIN_CHARGE = 40;
const CHARGE_STEP = 10;

// Holds whenever the array gives over `watts` less than the craft draws. Each load is rounded up to a `step`.
fn lacks(watts, step) {
    let most = devices::LOADS.reduce(|sum, load| sum + load.watts, global::BASE_LOAD);
    let state = value("array.watts") < global::BASE_LOAD - watts;
    for load in range(global::BASE_LOAD, most, step) {
        state = state | value("power.watts") > load & value("array.watts") < load + step - watts;
    }
    state
}

let is_draining = lacks(0.0, LOAD_STEP);

// Whether that would break the rule within the wait. The coarser steps err towards waiting, by less than 50 W.
let is_running_out = value("battery.charge") <= MIN_CHARGE + CHARGE_STEP;
for charge in range(MIN_CHARGE + CHARGE_STEP, 100, CHARGE_STEP) {
    let spare = (charge - MIN_CHARGE) * WATTS_A_PERCENT;
    is_running_out = is_running_out | value("battery.charge") <= charge + CHARGE_STEP & lacks(spare, 25);
}

// Once the rule is broken there is nothing more to wait for.
let is_serious = is_running_out & value("battery.charge") >= MIN_CHARGE;
activity("a power deficit", is_draining & is_serious, #{ ends_by_itself: false, blame: ["TURN", "POWER"] });
warn_at_end("the array gives less than the craft draws, so the battery is running down", is_draining & !is_serious);
