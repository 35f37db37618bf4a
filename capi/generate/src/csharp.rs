//! csbindgen's declarations, with C#'s names and with `SafeHandle`s in place of opaque pointers.

use std::fs;
use std::path::Path;

use heck::ToPascalCase;
use regex::{Captures, Regex};

use crate::Fallible;

/// A struct with its comment: the text before its accessibility, its name, and its fields.
const STRUCT: &str = r"(?m)((?:^    ///.*\n)*^    \[.*\n    )public unsafe partial struct (\w+)\n    \{\n((?:^        .*\n)*)    \}\n\n";

pub fn declarations(source: &Path) -> Fallible<String> {
    let file = source.with_extension("cs");
    csbindgen::Builder::new()
        .input_extern_file(source)
        .csharp_dll_name("railod_capi")
        .csharp_namespace("Railod")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name == "RAILOD_VERSION")
        .csharp_type_rename(|name| name.trim_start_matches("Railod").to_owned())
        .generate_csharp_file(&file)?;
    let text = fs::read_to_string(file)?;

    let (mut handles, field) = (Vec::new(), Regex::new(r"(?m)(public .* )@?(\w+);$")?);
    let mut text = Regex::new(STRUCT)?
        .replace_all(&text, |found: &Captures| {
            let (_, [lead, name, fields]) = found.extract();
            if fields.is_empty() {
                handles.push(name.to_owned());
                return String::new();
            }
            let fields = field.replace_all(fields, |it: &Captures| {
                format!("{}{};", &it[1], it[2].to_pascal_case())
            });
            // A hand-written class stands in front of each struct that holds pointers.
            let (kind, prefix) = match fields.contains('*') {
                true => ("internal unsafe", "Raw"),
                false => ("public", ""),
            };
            format!("{lead}{kind} partial struct {prefix}{name}\n    {{\n{fields}    }}\n\n")
        })
        .into_owned();

    let raw = Regex::new(r"struct Raw(\w+)")?;
    let raw: Vec<_> = raw.captures_iter(&text).map(|found| found[1].to_owned()).collect();
    let (handles, raw) = (handles.join("|"), raw.join("|"));
    let spellings = [
        (format!(r"\b({raw})(\*| \w+;)"), "Raw$1$2"),
        // .NET Framework refuses a pointer to a struct that holds a bool.
        (
            r"\[MarshalAs\(UnmanagedType.U1\)\] public bool (\w+);".into(),
            "public bool $1 { get => _$1 != 0; set => _$1 = (byte)(value ? 1 : 0); }\n        private byte _$1;",
        ),
        (format!(r"\b(?:{handles})\*\* result\b"), "out IntPtr result"),
        (format!(r"public (?:{handles})\* "), "public IntPtr "),
        (format!(r"\b({handles})\* "), "$1 "),
        (r"\bbool\* result\b".into(), "[MarshalAs(UnmanagedType.U1)] out bool result"),
        (r"\b(\w+)\* result\b".into(), "out $1 result"),
        ("public static unsafe partial class".into(), "internal static unsafe partial class"),
        ("disable CS8500".into(), "disable CS0649, CS1591"),
        (r"(?m) +$".into(), ""),
    ];
    for (generated, wanted) in spellings {
        text = Regex::new(&generated)?.replace_all(&text, wanted).into_owned();
    }
    Ok(text.trim_end().to_owned() + "\n")
}
