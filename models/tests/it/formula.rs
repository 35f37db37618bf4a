use railod_models::{Formula, Inputs, TrainState};

fn result(text: &str) -> f64 {
    Formula::parse(text).unwrap().evaluate(&Inputs::new(&TrainState::default()))
}

#[test]
fn precedence_and_functions_are_those_of_openbve() {
    #[rustfmt::skip]
    let observed = [
        ("8/4/2", 4.0), ("8/4*2", 4.0), ("6/2/3*4", 36.0), ("10-3-2", 5.0), ("-2+5", 3.0),
        ("!0+1", 0.0), ("1+!0", 1.0), ("!1==2", 1.0), ("!0&0", 0.0), ("0==!1", 0.0),
        ("1|0&0", 1.0), ("1^1&0", 1.0), ("1|1^1", 1.0), ("3>2>1", 0.0), ("power[2,3,2]", 512.0),
        ("2*(-3)", -6.0), ("1>-2", 1.0), ("1e3", 1000.0), (".5", 0.5), ("sin [0]", 0.0),
        ("1/0", 0.0), ("mod[-1,3]", 2.0), ("round[2.5]", 2.0), ("power[2,-1]", 0.0),
        ("Power[-2,2]", 4.0), ("Power[0,0]", 1.0), ("Quotient[-1,3]", -1.0), ("Plus[]", 0.0),
        ("Times[2,3,4]", 24.0), ("And[1,0,1]", 1.0), ("Sign[0]", 0.0), ("Log[0]", 0.0),
        ("Sqrt[-1]", 0.0), ("Tan[Pi/2]", 0.0), ("If[0,1,2]", 2.0), ("1!=2", 1.0),
    ];
    for (text, expected) in observed {
        assert_eq!(result(text), expected, "{text}");
    }
}

#[test]
fn what_openbve_refuses_needlessly_is_read_with_a_caveat() {
    for (text, expected) in [
        ("2*-3", -6.0),
        ("8/-2", -4.0),
        ("2--3", 5.0),
        ("+1", 1.0),
        ("1e-3", 0.001),
        ("min[3,2,1]", 1.0),
    ] {
        assert_eq!(result(text), expected, "{text}");
        assert!(Formula::parse(text).unwrap().caveat().is_some(), "{text}");
    }
    assert_eq!(Formula::parse("-1 > -2 * (-3)").unwrap().caveat(), None);
}

#[test]
fn faults_are_located() {
    let faults = [
        ("1=1", "=", "`==`"),
        ("1&&1", "&", "value is missing"),
        ("1 2", "2", "operator is missing"),
        ("sin(0)", "(0)", "square brackets"),
        ("2*leftDors", "leftDors", "did you mean `leftDoors`?"),
        ("if[1,2]", "if", "takes 3"),
        ("(1", "(", "`)` is missing"),
        ("pluginstate", "pluginstate", "square brackets"),
        ("0,5", ",", "with a point"),
        ("", "", "value is missing"),
    ];
    for (text, at, message) in faults {
        let error = Formula::parse(text).unwrap_err();
        assert!(
            text[error.bytes.clone()] == *at && error.to_string().contains(message),
            "{text}: {error:?}"
        );
    }
}

#[test]
fn postfix_formulas_run() {
    let mut train = TrainState::default();
    train.set("pluginstate[3]", 7.0).unwrap();
    train.set("speed", 2.0).unwrap();
    for (text, expected) in [
        ("3 pluginstate ++", 8.0),
        ("1 5 <> -", 4.0),
        ("0 speedindex ~ *", 4.0),
        ("0 1 2 ?", 2.0),
        ("2 3 4 fma", 10.0),
    ] {
        assert_eq!(
            Formula::parse_postfix(text).unwrap().evaluate(&Inputs::new(&train)),
            expected,
            "{text}"
        );
    }
    assert!(Formula::parse_postfix("1 2").is_err() && Formula::parse_postfix("1 +").is_err());
}

#[test]
fn related_variables_follow_until_they_are_set() {
    let mut train = TrainState::default();
    let get = |train: &TrainState, names: [&str; 3]| names.map(|name| train.get(name).unwrap());
    assert_eq!(get(&train, ["reverserNotch", "headlights", "pilotLamp"]), [1.0, 0.0, 1.0]);
    train.set("LEFTDOORS", 0.5).unwrap();
    train.set("speed", 10.0).unwrap();
    train.advance(2.0);
    assert_eq!(get(&train, ["doors", "leftDoorsTarget", "rightDoors"]), [0.5, 1.0, 0.0]);
    assert_eq!(get(&train, ["speedometer", "odometer", "pilotLamp"]), [10.0, 20.0, 0.0]);
    train.set("speedometer", 3.0).unwrap();
    train.set("speed", 0.0).unwrap();
    assert_eq!(train.get("speedometer"), Some(3.0));
}

#[test]
fn a_car_index_counts_from_either_end() {
    let mut train = TrainState::default();
    train.set("leftDoors[2]", 1.0).unwrap();
    let inputs = Inputs { cars: 3, ..Inputs::new(&train) };
    let results = ["leftDoors", "leftDoors[0]", "leftDoors[-1]", "leftDoors[3]"]
        .map(|text| Formula::parse(text).unwrap().evaluate(&inputs));
    assert_eq!(results, [1.0, 0.0, 1.0, 0.0]);
}

#[test]
fn only_the_hosts_variables_are_listed_and_set() {
    let formula =
        Formula::parse("value + PluginState[21] + doors[1] + hour + cameraDistance + horn")
            .unwrap();
    assert_eq!(formula.variables(), ["doors", "klaxon", "pluginstate[21]", "time"]);
    let mut train = TrainState::default();
    assert!(formula.variables().iter().all(|name| train.set(name, 1.0).is_ok()));
    for (name, help) in [
        ("sped", "did you mean `speed`?"),
        ("value", "comes from the part"),
        ("pluginstate", "index"),
    ] {
        assert!(train.set(name, 1.0).unwrap_err().to_string().contains(help), "{name}");
    }
}
