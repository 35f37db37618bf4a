//! Variables that are looked up once, and sets of them.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use railod_models::{Formula, Inputs, TrainState, TrainVariable, VariableSet};

const SETTABLE: [&str; 9] = [
    "doors",
    "leftDoors",
    "rightDoors",
    "speed",
    "speedometer",
    "time",
    "pluginstate[3]",
    "pluginstate[4]",
    "reverserNotch",
];
const FOLLOWING: [&str; 5] =
    ["leftDoorsTarget", "rightDoorsTarget", "pilotLamp", "minute", "odometer"];

fn variable(name: &str) -> TrainVariable {
    name.parse().unwrap()
}

fn reads(formula: &str) -> VariableSet {
    Formula::parse(formula).unwrap().reads()
}

#[test]
fn a_looked_up_variable_is_the_named_one() {
    let mut train = TrainState::default();
    train.set_variable(variable("PluginState[21]"), 3.0);
    train.set_variable(variable("doors"), 0.5);
    train.set_variable(TrainVariable::SPEED, f64::NAN);
    let values =
        ["pluginstate[21]", "pluginstate[20]", "rightDoors", "speed"].map(|name| train.get(name));
    assert_eq!(values, [3.0, 0.0, 0.5, 0.0].map(Some));
    assert!(train.holds(variable("doors"), 0.5) && !train.holds(variable("doors"), 1.0));
    assert!("sped".parse::<TrainVariable>().unwrap_err().to_string().contains("`speed`"));
}

#[test]
fn a_formula_knows_what_wakes_it() {
    let lamp = reads("if[reverserNotch > 0, pluginstate[3], 0]");
    assert!(lamp.meets(variable("pluginstate[3]").affects()) && lamp.has_settable());
    assert!(!lamp.meets(variable("doors").affects() | VariableSet::CAMERA));
    assert!(reads("cameraDistance").meets(VariableSet::CAMERA));
    assert!(!reads("cameraDistance + value").has_settable());
    assert_eq!(reads("1 + 2"), VariableSet::NONE);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 256, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn whatever_reads_differently_is_in_the_set(
        settings in prop::collection::vec((select(&SETTABLE[..]), select(vec![0.0, 1.0, 90.0])), 1..6),
    ) {
        let mut train = TrainState::default();
        for (name, value) in settings {
            let before = train.clone();
            train.set_variable(variable(name), value);
            prop_assert_eq!(train.value(variable(name)), value);
            for formula in SETTABLE.iter().chain(&FOLLOWING).map(|text| Formula::parse(text).unwrap()) {
                let [old, new] = [&before, &train].map(|train| formula.evaluate(&Inputs::new(train)));
                let sets = [variable(name).affects(), train.differences(&before)];
                prop_assert!(old == new || sets.iter().all(|set| set.meets(formula.reads())), "{name} changes {formula:?}");
            }
        }
    }
}
