//! The stand-ins, on small cars that the tests build.

mod bands;
mod cars;
mod far;
mod properties;
mod subject;

#[test]
fn public_types_are_send_and_sync() {
    fn shared<T: Send + Sync>() {}
    shared::<(railod_standin::Car<'_>, railod_standin::Scene, railod_standin::Subject<'_>)>();
}
