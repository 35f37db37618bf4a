//! Rebuilds the command when a sample changes, because they are embedded in it.

fn main() {
    println!("cargo::rerun-if-changed=samples");
}
