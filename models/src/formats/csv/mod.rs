//! B3D and CSV objects: two spellings of one command language.

mod arguments;
mod command;
mod line;
mod material;
mod object;

use std::collections::VecDeque;
use std::path::Path;

use glam::{DVec2, DVec3, Vec3, Vec4};
use hashbrown::HashSet;

use self::arguments::Arguments;
use self::command::{COMMANDS, Command, belongs_to_route};
use self::object::Object;
use super::{A_ROUTE, Draft, NO_COMMAND};
use crate::reader::Reader;
use crate::source::Source;
use crate::text::{is_blank, lenient_integer, lines};
use crate::{Diagnostic, Format, Loader, Role, did_you_mean, limits};

pub(super) fn read(
    loader: &Loader,
    path: &Path,
    bytes: Vec<u8>,
    format: Format,
) -> Result<Draft, Diagnostic> {
    let mut source = Source::decode(path, bytes, loader.encoding());
    let unclosed = line::blank_block_comments(&mut source.text);
    let reader = Reader::new(loader, &source);
    if let Some(start) = unclosed {
        reader.warn(
            &source.text[start..start + 2],
            "this `/*` is never closed, so the rest is a comment",
        );
    }
    let object = Parser { format, ..Parser::new(&reader) }.parse()?;
    let mut draft = Draft::new(path);
    draft.found = Some(reader.textures_found());
    drop(source);
    object.into_draft(&mut draft)?;
    Ok(draft)
}

/// Whether a `.csv` file's text has a route's commands, and none of an object's before them.
#[cfg(feature = "route")]
pub(crate) fn is_route(mut text: String) -> bool {
    /// OpenBVE takes a file for an object if it finds `meshbuilder` in this many lines.
    const HEAD: usize = 30;
    if lines(&text).take(HEAD).any(|row| row.to_ascii_lowercase().contains("meshbuilder")) {
        return false;
    }
    line::blank_block_comments(&mut text);
    let (mut fields, mut has_route_command) = (Vec::new(), false);
    for row in lines(&text).map(line::code) {
        fields.clear();
        if belongs_to_route(row) {
            return true;
        }
        let row = &row[..row.floor_char_boundary(limits::LINE_BYTES)];
        let (name, second) = line::split_csv(row, &mut fields);
        if Command::named(name).is_some() || second.is_some() {
            return false;
        }
        has_route_command |= fields.iter().any(|field| belongs_to_route(field));
    }
    has_route_command
}

struct Parser<'a> {
    reader: &'a Reader<'a>,
    format: Format,
    object: Object,
    indices: Vec<u32>,
    /// The sorted corners of the builder's two-sided faces.
    two_sided: HashSet<Vec<u32>>,
    last_key: [u8; 3],
    /// The last `ColorAll` and `EmissiveColorAll`, and how many earlier builders each covers.
    color_all: (usize, Vec4),
    emissive_all: (usize, Vec3),
}

impl<'a> Parser<'a> {
    fn new(reader: &'a Reader<'a>) -> Self {
        Self {
            reader,
            format: Format::Csv,
            object: Object::default(),
            indices: Vec::new(),
            two_sided: HashSet::new(),
            last_key: [0; 3],
            color_all: Default::default(),
            emissive_all: Default::default(),
        }
    }

    fn parse(mut self) -> Result<Object, Diagnostic> {
        let reader = self.reader;
        for row in reader.check_decoding(lines(reader.text()).map(line::code)) {
            // A row of prose with no `;` before it draws nothing in any encoding.
            let name = self.split(row, &mut Vec::new()).0;
            let mut words = name.split(|c: char| !c.is_ascii_alphanumeric() && !"[]".contains(c));
            if reader.is_undecoded(name) && words.any(|word| Command::named(word).is_some()) {
                reader.lose(name);
            }
        }
        self.check_is_object()?;
        let mut rows = lines(reader.text()).map(line::code).filter(|row| !row.is_empty());
        // A second column of commands runs after the first.
        let mut later = VecDeque::new();
        let mut fields = Vec::new();
        while let Some(row) = rows.next().or_else(|| later.pop_front()) {
            reader.within(row, row.len(), limits::LINE_BYTES, "bytes in a line")?;
            let (name, second) = self.split(row, &mut fields);
            later.extend(second);
            match Command::named(name) {
                Some(command) => self.run(command, name, Arguments { reader, fields: &fields })?,
                None if (name.is_empty() && fields.is_empty()) || reader.is_undecoded(name) => {}
                None => self.unknown(name),
            }
        }
        for builder in &mut self.object.earlier[..self.color_all.0] {
            builder.color_all(self.color_all.1);
        }
        for builder in &mut self.object.earlier[..self.emissive_all.0] {
            builder.paint.material.emissive = self.emissive_all.1;
        }
        Ok(self.object)
    }

    #[inline]
    fn split(&self, row: &'a str, fields: &mut Vec<&'a str>) -> (&'a str, Option<&'a str>) {
        fields.clear();
        let split = match self.format {
            Format::B3d => (line::split_b3d(row, fields), None),
            _ => line::split_csv(row, fields),
        };
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        split
    }

    /// Refuses a route, and a file with text but not one command.
    fn check_is_object(&self) -> Result<(), Diagnostic> {
        let (mut fields, mut first) = (Vec::new(), None);
        for row in lines(self.reader.text()).map(line::code) {
            self.reader.within(row, row.len(), limits::LINE_BYTES, "bytes in a line")?;
            let (name, second) = self.split(row, &mut fields);
            if belongs_to_route(row) {
                return Err(self.reader.error(row, A_ROUTE));
            } else if Command::named(name).is_some() || second.is_some() {
                return Ok(());
            }
            first = first.or((!name.is_empty()).then_some(name));
        }
        first.map_or(Ok(()), |name| {
            Err(self.reader.error(name, NO_COMMAND).with_help(self.advice(name)))
        })
    }

    #[cold]
    fn unknown(&self, name: &str) {
        self.reader.advise(
            name,
            format_args!("unknown command `{name}`; the line is skipped"),
            || self.advice(name),
        );
    }

    fn advice(&self, name: &str) -> Option<String> {
        match name.split(is_blank).next().and_then(Command::named) {
            Some(_) => Some("a .csv file separates a command and its arguments with commas".into()),
            None if name.contains('\0') => {
                Some("the file is binary, or UTF-16 without a byte-order mark".into())
            }
            None => did_you_mean(name, COMMANDS.iter().map(|&(known, _)| known)),
        }
    }

    #[inline]
    fn run(
        &mut self,
        command: Command,
        name: &str,
        arguments: Arguments,
    ) -> Result<(), Diagnostic> {
        let (reader, object) = (self.reader, &mut self.object);
        if self.format == Format::B3d
            && !arguments.fields.is_empty()
            && arguments.text(0).is_empty()
        {
            reader.warn(name, "a comma follows the command, so its first argument is empty");
        }
        match command {
            Command::Vertex => {
                object.vertex(arguments.vector(0).as_vec3(), arguments.vector(3).as_vec3())
            }
            Command::Coordinates => {
                let index = arguments.number(0, 0.0).round_ties_even();
                let vertices = &mut object.vertices[object.current.first_vertex..];
                match vertices.get_mut(index as usize).filter(|_| index >= 0.0) {
                    Some(vertex) => {
                        vertex.uv =
                            DVec2::new(arguments.number(1, 0.0), arguments.number(2, 0.0)).as_vec2()
                    }
                    None => reader.warn(
                        arguments.fields.first().unwrap_or(&name),
                        format_args!("there is no vertex {index}"),
                    ),
                }
            }
            Command::Face { two_sided } => self.face(name, arguments, two_sided),
            Command::Builder => {
                object.start_builder();
                self.two_sided = HashSet::new();
            }
            Command::Cube => {
                let x = arguments.number(0, 0.0);
                object
                    .cube(DVec3::new(x, arguments.number(1, x), arguments.number(2, x)).as_vec3());
            }
            Command::Cylinder => {
                let sides = arguments.number(0, 8.0).round_ties_even() as usize;
                reader.within(arguments.text(0), sides, limits::SIDES, "sides")?;
                let [top, bottom] = [1, 2].map(|index| arguments.number(index, 0.0));
                match sides {
                    0 | 1 => reader.warn(name, "a cylinder needs at least 2 sides; it is left out"),
                    _ => object.cylinder(sides as u32, top, bottom, arguments.number(3, 1.0)),
                }
            }
            Command::Transform(kind, scope) => object.transform(arguments.transform(kind), scope),
            Command::Undrawn => {
                reader.note(name, format_args!("what `{name}` adds is not drawn"));
                reader.loader.report_simplified(reader.path());
                if name.to_ascii_lowercase().ends_with("lightmap") {
                    reader.needs(reader.source.folder(), name, arguments.text(0), Role::Texture);
                }
            }
            _ => self.paint(command, arguments),
        }
        let object = &self.object;
        reader.within(name, object.vertices.len(), limits::VERTICES, "vertices")?;
        reader.within(name, object.triangles(), limits::TRIANGLES, "triangles")?;
        reader.within(
            name,
            object.earlier.len() + object.steps.len(),
            limits::PIECES,
            "mesh builders and transforms",
        )
    }

    fn face(&mut self, name: &str, arguments: Arguments, two_sided: bool) {
        if arguments.fields.len() < 3 {
            let help = || {
                arguments
                    .fields
                    .is_empty()
                    .then(|| "separate values with commas; `;` starts a comment".into())
            };
            return self.reader.advise(name, "a face needs 3 vertices; it is left out", help);
        }
        let first = self.object.current.first_vertex;
        let count = self.object.vertices.len() - first;
        let mut spoilt = false;
        self.indices.clear();
        for (place, &field) in arguments.fields.iter().enumerate() {
            let index = match lenient_integer(field) {
                _ if spoilt || (place == 0 && field.is_empty()) => 0,
                Some(index) => index,
                None => {
                    self.reader.warn(
                        field,
                        format_args!("`{field}` is not an index; it and the rest count as 0"),
                    );
                    spoilt = true;
                    0
                }
            };
            if !usize::try_from(index).is_ok_and(|index| index < count) {
                return self
                    .reader
                    .warn(field, format_args!("there is no vertex {index}; the face is left out"));
            }
            self.indices.push(first as u32 + index as u32);
        }
        if two_sided {
            let mut sorted = self.indices.clone();
            sorted.sort_unstable();
            if !self.two_sided.insert(sorted) {
                return;
            }
        }
        self.object.face(self.indices.iter().copied(), two_sided);
    }
}
