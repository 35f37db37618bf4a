//! Any formula gives a finite, repeatable result or a located error, and brackets change nothing.
#![no_main]

use railod_models::{Formula, Inputs, TrainState};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    for (compiled, is_infix) in
        [(Formula::parse(&text), true), (Formula::parse_postfix(&text), false)]
    {
        let formula = match compiled {
            Ok(formula) => formula,
            Err(error) => {
                assert!(text.get(error.bytes.clone()).is_some(), "{error:?}");
                continue;
            }
        };
        let mut train = TrainState::default();
        for name in formula.variables() {
            train.set(&name, 1.5).expect("a listed variable can be set");
        }
        let inputs = Inputs { cars: 3, time: 100.0, ..Inputs::new(&train) };
        let result = formula.evaluate(&inputs);
        assert!(result.is_finite());
        if formula.is_constant() {
            assert_eq!(formula.evaluate(&Inputs::new(&TrainState::default())), result);
        }
        if let Ok(bracketed) = Formula::parse(&format!("( {text} )"))
            && is_infix
        {
            assert_eq!(bracketed.evaluate(&inputs), result);
        }
    }
});
