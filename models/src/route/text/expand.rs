//! Includes and conditions.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use hashbrown::HashMap;

use super::directive::{self, Directive, Memory};
use super::{Dialect, Dice, Expression, Script, split, starts_with};
use crate::diagnostic::over_limit;
use crate::reader::Reader;
use crate::route::{Origin, has_extension};
use crate::source::Source;
use crate::text::{lenient_number, strict_number, trim};
use crate::{Diagnostic, Loader, Role, Severity, limits};

/// The loader keeps far fewer, and a file that is included often repeats its own.
const MOST_WARNINGS: usize = 100 * limits::DIAGNOSTICS;
const NOT_INCLUDED: &str = "nothing is included";

pub(crate) fn expand(loader: &Loader, path: &Path, dice: &mut Dice) -> Result<Script, Diagnostic> {
    let mut expander = Expander {
        loader,
        folder: path.parent().unwrap_or(Path::new("")),
        script: Script {
            dialect: if has_extension(path, "rw") { Dialect::Rw } else { Dialect::Csv },
            sources: Vec::new(),
            expressions: Vec::new(),
            is_random: false,
            first: None,
            rewritten: String::new(),
            ends: vec![0],
        },
        memory: Memory::new(dice),
        files: HashMap::new(),
        names: HashMap::new(),
        chain: vec![path.into()],
        skip: None,
        spent: Spent::default(),
    };
    let main = expander.open(path, loader.bytes(path)?)?;
    expander.run(&main, 0.0)?;
    let first = main.first().map(|&(origin, _)| origin);
    Ok(Script { is_random: expander.memory.is_random, first, ..expander.script })
}

/// A file's expressions, each with whether it follows a comment.
type File = Rc<Vec<(Origin, bool)>>;

struct Expander<'a> {
    loader: &'a Loader,
    folder: &'a Path,
    script: Script,
    memory: Memory<'a>,
    /// `None` for one that cannot be read.
    files: HashMap<Rc<Path>, Option<File>>,
    /// Where the names in each `$Include` lead.
    names: HashMap<Origin, HashMap<String, Option<Rc<Path>>>>,
    chain: Vec<Rc<Path>>,
    skip: Option<Skip>,
    spent: Spent,
}

/// A branch that is not taken.
#[derive(Clone, Copy)]
struct Skip {
    /// The `$If`s that have opened inside it.
    depth: usize,
    ends_at_else: bool,
}

#[derive(Default)]
struct Spent {
    expressions: usize,
    bytes: usize,
    includes: usize,
    warnings: usize,
}

impl Expander<'_> {
    fn open(&mut self, path: &Path, bytes: Vec<u8>) -> Result<File, Diagnostic> {
        let source = Source::decode(path, bytes, self.loader.encoding());
        let (file, dialect) = (self.script.sources.len() as u32, self.script.dialect);
        let split =
            || split::expressions(&source.text, dialect, dialect == Dialect::Rw && file == 0);
        let reader = Reader::new(self.loader, &source);
        self.spent.bytes += source.text.len();
        reader.within("", self.spent.bytes, limits::ROUTE_BYTES, EXPANDED_BYTES)?;
        let mut expressions = Vec::new();
        for (text, follows_comment) in split() {
            reader.within(text, expressions.len() + 1, limits::EXPRESSIONS, EXPRESSIONS)?;
            reader.within(text, text.len(), limits::LINE_BYTES, EXPRESSION_BYTES)?;
            let bytes = source.range_of(text).unwrap_or_default();
            let origin = Origin { file, start: bytes.start as u32, end: bytes.end as u32 };
            expressions.push((origin, follows_comment));
        }
        reader.check_decoding(split().filter(|&(_, is_prose)| !is_prose).map(|(text, _)| text));
        drop(reader);
        self.script.sources.push(Arc::new(source));
        Ok(Rc::new(expressions))
    }

    fn run(&mut self, file: &File, offset: f64) -> Result<(), Diagnostic> {
        let Some(&(first, _)) = file.first() else { return Ok(()) };
        self.spent.expressions += file.len();
        self.within(first, self.spent.expressions, limits::EXPRESSIONS, EXPRESSIONS)?;
        let source = Arc::clone(&self.script.sources[first.file as usize]);
        for &(origin, follows_comment) in file.iter() {
            let text = origin.text(&source);
            self.spend(origin, text.len())?;
            if self.skips(text) {
                continue;
            }
            let mut rewritten = None;
            if memchr::memchr2(b'$', 0, text.as_bytes()).is_some() {
                let Some(text) = self.rewrite(origin, text, offset)? else { continue };
                let Script { rewritten: texts, ends, .. } = &mut self.script;
                rewritten = Some(ends.len() as u32 - 1);
                texts.push_str(trim(&text));
                ends.push(texts.len() as u32);
            }
            let expression = Expression { origin, rewritten, follows_comment, position: offset };
            self.script.expressions.push(expression);
        }
        Ok(())
    }

    fn skips(&mut self, text: &str) -> bool {
        let Some(skip) = &mut self.skip else { return false };
        let is_end = starts_with(text, "$endif");
        if skip.depth == 0 && (is_end || skip.ends_at_else && starts_with(text, "$else")) {
            self.skip = None;
            return !starts_with(text, "$elseif");
        }
        skip.depth = skip.depth + usize::from(starts_with(text, "$if")) - usize::from(is_end);
        true
    }

    /// Runs an expression's directives from right to left. One that is left empty still counts as a
    /// command at its position, and `None` does not.
    fn rewrite(
        &mut self,
        origin: Origin,
        text: &str,
        offset: f64,
    ) -> Result<Option<String>, Diagnostic> {
        let mut text = text.replace('\0', "");
        let mut before = text.len();
        while let Some(start) = text[..before].rfind('$') {
            before = start;
            self.spend(origin, text.len())?;
            let found = match directive::find(&text, start) {
                Ok(Some(found)) => found,
                Ok(None) => continue,
                Err(fault) => return Ok(self.give_up(origin, &fault)),
            };
            match found.directive {
                Directive::If | Directive::Include if start > 0 => {
                    return Ok(
                        self.give_up(origin, "`$If` and `$Include` must start an expression")
                    );
                }
                Directive::If => {
                    let Some(condition) = strict_number(found.argument) else {
                        return Ok(self.give_up(origin, "a condition must be a plain number"));
                    };
                    self.skip = (condition == 0.0).then_some(Skip { depth: 0, ends_at_else: true });
                    return Ok(Some(String::new()));
                }
                Directive::Else => self.skip = Some(Skip { depth: 0, ends_at_else: false }),
                Directive::EndIf => {}
                Directive::Include => self.include(origin, found.argument, offset)?,
                Directive::Chr | Directive::Rnd | Directive::Sub => {
                    let place = (&self.script.source(origin).path, origin.start);
                    let replacement = match self.memory.replace(&text, found, place) {
                        Ok(replacement) => replacement,
                        Err(fault) => return Ok(self.give_up(origin, &fault)),
                    };
                    replacement.warning.inspect(|warning| self.warn(origin, warning));
                    text.replace_range(replacement.bytes, &replacement.text);
                    self.within(origin, text.len(), limits::LINE_BYTES, EXPRESSION_BYTES)?;
                    self.spend(origin, replacement.text.len())?;
                    continue;
                }
            }
            return Ok(None);
        }
        Ok(Some(text).filter(|text| !trim(text).starts_with(';')))
    }

    fn include(&mut self, origin: Origin, argument: &str, offset: f64) -> Result<(), Diagnostic> {
        let (mut fields, mut candidates) = (argument.split(';').map(trim), Vec::new());
        let (mut total, mut is_whole) = (0.0, true);
        while let Some(field) = fields.next() {
            self.spent.includes += 1;
            self.within(origin, self.spent.includes, limits::INCLUDES, "includes after expansion")?;
            let (name, shift) = field.split_once(':').unwrap_or((field, "0"));
            let weight = fields.next().map_or(Some(1.0), lenient_number).filter(|&it| it > 0.0);
            let Some((shift, weight)) = strict_number(trim(shift)).zip(weight) else {
                self.give_up(origin, "an offset must be a number, and a weight a number above 0");
                return Ok(());
            };
            total += if self.memory.dice.heeds_weights() { weight } else { 1.0 };
            let path = self.find(origin, trim(name));
            is_whole &= path.is_some();
            candidates.extend(path.map(|path| (path, shift, total)));
        }
        if !is_whole {
            return Ok(());
        }
        let place = (&self.script.source(origin).path, origin.start);
        let drawn = self.memory.roll(place, candidates.len() as f64) * total;
        let chosen = candidates.iter().position(|&(.., running)| running > drawn).unwrap_or(0);
        let (path, shift, _) = candidates.swap_remove(chosen);
        // A file may include itself, if a condition ends that.
        if self.chain.len() > limits::DEPTH && self.chain.contains(&path) {
            return Err(self.error(origin, format!("`{}` includes itself", path.display())));
        }
        self.within(origin, self.chain.len(), limits::DEPTH, "nested includes")?;
        if !self.files.contains_key(&path) {
            let bytes = self.loader.bytes(&path).map_err(|cause| {
                let loss = self.error(origin, format!("{cause}; {NOT_INCLUDED}"));
                self.loader.report_loss(loss.with_severity(Severity::Warning));
            });
            let file = bytes.ok().map(|bytes| self.open(&path, bytes)).transpose()?;
            self.files.insert(Rc::clone(&path), file);
        }
        let Some(file) = self.files[&path].clone() else { return Ok(()) };
        self.chain.push(path);
        self.run(&file, offset + shift)?;
        self.chain.pop();
        Ok(())
    }

    fn find(&mut self, origin: Origin, name: &str) -> Option<Rc<Path>> {
        let find = || {
            let source = self.script.source(origin);
            let (reader, at) = (Reader::new(self.loader, source), origin.text(source));
            let file = reader.file_from(self.folder, at, name, Role::Settings, NOT_INCLUDED)?;
            Some(PathBuf::from(file.path()).into())
        };
        self.names.entry(origin).or_default().entry_ref(name).or_insert_with(find).clone()
    }

    fn give_up(&mut self, origin: Origin, fault: &str) -> Option<String> {
        self.warn(origin, &format!("{fault}; the expression is skipped"));
        Some(String::new())
    }

    fn warn(&mut self, origin: Origin, message: &str) {
        self.spent.warnings += 1;
        if self.spent.warnings <= MOST_WARNINGS {
            self.loader.report(self.error(origin, message.into()).with_severity(Severity::Warning));
        }
    }

    fn spend(&mut self, origin: Origin, bytes: usize) -> Result<(), Diagnostic> {
        self.spent.bytes += bytes;
        self.within(origin, self.spent.bytes, limits::ROUTE_BYTES, EXPANDED_BYTES)
    }

    fn within(
        &self,
        origin: Origin,
        count: usize,
        limit: usize,
        what: &str,
    ) -> Result<(), Diagnostic> {
        if count <= limit { Ok(()) } else { Err(self.error(origin, over_limit(limit, what))) }
    }

    fn error(&self, origin: Origin, message: String) -> Diagnostic {
        self.script.source(origin).diagnostic(Severity::Error, Some(origin.bytes()), message)
    }
}

const EXPRESSIONS: &str = "expressions after expansion";
const EXPRESSION_BYTES: &str = "bytes in an expression";
const EXPANDED_BYTES: &str = "bytes read and expanded";
