//! Sorting parts by `**/` patterns, with as many patterns as parts: `cargo bench -p railod-lodcfg`.

use divan::Bencher;
use railod_lodcfg::{Parts, Pattern};

fn main() {
    divan::main();
}

#[divan::bench(args = [400, 4000])]
fn every_part(bencher: Bencher, count: usize) {
    let pattern = |number| Pattern::new(&format!("**/seat{}_*.csv", 2 * number)).unwrap();
    let parts = Parts { interior: (0..count).map(pattern).collect(), ..Parts::default() };
    let paths: Vec<_> =
        (0..count).map(|n| format!("Car{}/Saloon/seat{n}_left.csv", n % 6)).collect();
    bencher.bench(|| {
        let index = parts.index();
        (paths.iter().filter_map(|path| index.find([path])).count(), parts.unmatched(&paths).len())
    });
}
