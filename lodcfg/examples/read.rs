//! Prints what a `lod.cfg` says: the file named on the command line, or else a short sample.

use railod_lodcfg::LodCfg;

const SAMPLE: &[u8] =
    b"[Default]\nLevel = 250, Lod/Mid.b3d\nLevel = 900!, @standin\nKeepBogie = true\n";

fn main() -> std::io::Result<()> {
    let bytes = std::env::args_os().nth(1).map_or(Ok(SAMPLE.to_vec()), std::fs::read)?;
    let read = LodCfg::read(&bytes);
    for (name, section) in read.value.sections() {
        println!("[{name}] lights: {}, bogies: {}", section.keep_lights, section.keep_bogies);
        for level in &section.levels {
            println!(
                "  from {} m{}: {:?}",
                level.distance,
                if level.fixed { ", fixed" } else { "" },
                level.object
            );
        }
    }
    for (list, pattern) in read.value.parts.patterns() {
        println!("{}: {:?}", list.key(), pattern.text());
    }
    for diagnostic in &read.diagnostics {
        eprintln!("{diagnostic}");
    }
    Ok(())
}
