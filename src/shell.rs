//! Arguments, as shells give them and as they take them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::console::{BadUsage, plain};

/// The command line. Windows leaves wildcards and quotes to the program.
pub(crate) fn arguments() -> Result<Vec<OsString>, BadUsage> {
    let mend = |argument: OsString| match argument.to_str() {
        Some(text) if cfg!(windows) => without_stray_quote(text).map(OsString::from),
        _ => Ok(argument),
    };
    wild::args_os().map(mend).collect()
}

/// In `"C:\my train\"` the backslash makes the last quote part of the path, with all that follows it.
fn without_stray_quote(argument: &str) -> Result<String, BadUsage> {
    match argument.split_once('"') {
        None => Ok(argument.into()),
        Some((path, "")) => Ok(format!("{path}\\")),
        Some((path, _)) => Err(BadUsage(format!(
            "a backslash before a closing quote runs the next arguments into the path: write \"{path}\" without it"
        ))),
    }
}

/// A path in a command that is suggested, or `placeholder` if some shell would read more into it.
pub(crate) fn path_argument(path: &Path, placeholder: &str) -> String {
    let text = plain(path.components().collect::<PathBuf>().to_string_lossy());
    let is_special = |c: char| "\"“”„$`%!\u{fffd}".contains(c) || (c == '\\' && !cfg!(windows));
    let lead = if text.starts_with('-') { "./" } else { "" };
    if text.contains(is_special) { placeholder.into() } else { format!("\"{lead}{text}\"") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swallowed_quote_is_mended_if_it_is_last_and_otherwise_explained() {
        assert_eq!(without_stray_quote(r#"C:\my train""#).unwrap(), r"C:\my train\");
        let refusal = without_stray_quote(r#"C:\my train" --parts"#).unwrap_err().0;
        assert!(refusal.contains(r#"write "C:\my train" without"#), "{refusal}");
    }

    #[test]
    fn a_suggested_path_is_quoted_or_left_out() {
        let suggested = |path: &str| path_argument(path.as_ref(), "TRAIN");
        assert_eq!(suggested("私の [電車]/"), "\"私の [電車]\"");
        assert_eq!(suggested("-a"), "\"./-a\"");
        assert_eq!(["$(x)", "a\"b", "%x%", "a\nb"].map(suggested), ["TRAIN"; 4]);
    }
}
