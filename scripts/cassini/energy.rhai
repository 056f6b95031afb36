// A craft that draws more than its array gives is not at rest, since its battery will run down.

// `BATTERY_CHARGE` is broken under this many per cent, and a flight waits this many hours.
const MIN_CHARGE = 40;
const WAIT = 2.0;

// A condition compares a variable with a number, so the charge is taken in steps. They err towards waiting.
const CHARGE_STEP = 10;

let charge = value("battery.charge");
let drain = value("battery.drain");
let is_running_out = drain > 0 & charge <= MIN_CHARGE + CHARGE_STEP;
for least in range(MIN_CHARGE + CHARGE_STEP, 100, CHARGE_STEP) {
    is_running_out = is_running_out | drain > (least - MIN_CHARGE) / WAIT & charge <= least + CHARGE_STEP;
}

// Once the rule is broken there is nothing more to wait for.
let is_serious = is_running_out & charge >= MIN_CHARGE;
activity("a power deficit", is_serious, #{ ends_by_itself: false, blame: ["TURN", "POWER"] });
warn_at_end("the array gives less than the craft draws, so the battery is running down", drain > 0 & !is_serious);
