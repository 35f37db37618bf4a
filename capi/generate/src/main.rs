//! Writes `include/railod.h` and `csharp/Native.g.cs`. With `--check`, fails unless they are current.

mod csharp;

use std::error::Error;
use std::fs;
use std::path::Path;

use regex::Regex;

type Fallible<T> = Result<T, Box<dyn Error>>;

fn main() -> Fallible<()> {
    let capi = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let scratch = tempfile::tempdir()?;
    let source = scratch.path().join("railod.rs");
    fs::write(&source, plain_source(&capi.join("src"))?)?;

    let mut header = Vec::new();
    let config = cbindgen::Config::from_file(capi.join("generate/cbindgen.toml"))?;
    cbindgen::Builder::new().with_config(config).with_src(&source).generate()?.write(&mut header);
    let files = [
        ("include/railod.h", String::from_utf8(header)?),
        ("csharp/Native.g.cs", csharp::declarations(&source)?),
    ];

    let only_checks = std::env::args().any(|argument| argument == "--check");
    for (name, text) in files {
        if !only_checks {
            fs::write(capi.join(name), text)?;
        } else if fs::read_to_string(capi.join(name))? != text {
            return Err(format!("capi/{name} is out of date: run capi/generate").into());
        }
    }
    Ok(())
}

/// The public modules in order, with each checked argument type spelt as what C passes for it.
fn plain_source(folder: &Path) -> Fallible<String> {
    let mut source = String::new();
    let root = fs::read_to_string(folder.join("lib.rs"))?;
    for module in Regex::new(r"(?m)^pub mod (\w+);")?.captures_iter(&root) {
        source += &fs::read_to_string(folder.join(&module[1]).with_extension("rs"))?;
    }
    let spellings = [
        (r"(?m)^//!.*$", ""),
        // Plain enums. The header checks that they have this size.
        (r"repr\(u32\)", "repr(C)"),
        (r"\bEnum<(\w+)>", "$1"),
        (r"\bHandle<(\w+)>", "*mut $1"),
        (r": Text\b", ": *const c_char"),
        (r"\bIn<Text>", "*const *const c_char"),
        (r"\bIn<([^<>]+)>", "*const $1"),
        (r"\bOut<([^<>]+)>", "*mut $1"),
    ];
    for (checked, plain) in spellings {
        source = Regex::new(checked)?.replace_all(&source, plain).into_owned();
    }
    Ok(source)
}
