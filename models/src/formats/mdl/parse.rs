//! An MDL file's components and their primitives.

use glam::{DVec3, Vec2, Vec3};

use super::geometry::{self, Geometry, Outline};
use super::keyword::{Keyword, Level, Primitive};
use super::statement::{Statement, Statements, leading_numbers};
use super::style::Settings;
use crate::formats::Paint;
use crate::reader::{Mention, Reader};
use crate::text::look_up;
use crate::texture::AlphaUse;
use crate::{Diagnostic, limits};

pub(super) struct Component<'a> {
    pub(super) name: &'a str,
    pub(super) level: Level,
    /// Its `Root` keyword.
    pub(super) root: Option<&'a str>,
    pub(super) settings: Settings,
    pub(super) children: Vec<Child<'a>>,
}

pub(super) struct Child<'a> {
    pub(super) settings: Settings,
    pub(super) content: Content<'a>,
}

pub(super) enum Content<'a> {
    Geometry(Geometry, Paint),
    /// A name, and the level that the keyword before it states.
    Reference(&'a str, Level),
}

pub(super) fn parse<'a>(reader: &'a Reader<'a>) -> Result<Vec<Component<'a>>, Diagnostic> {
    let mut parser =
        Parser { reader, statements: Statements::new(reader.text()), blocks: 0, triangles: 0 };
    let mut components = Vec::new();
    while let Some(statement) = parser.statements.next() {
        match statement.keyword() {
            Some(Keyword::Component(level)) => components.push(parser.component(statement, level)?),
            Some(Keyword::ModelDesc) => {
                while parser.statements.next().is_some_and(|line| !line.is("EndModelDesc")) {}
            }
            Some(Keyword::Ignored) => {}
            Some(_) => parser.misplaced(statement, "outside a component"),
            None => statement.unknown(reader),
        }
    }
    Ok(components)
}

struct Parser<'a> {
    reader: &'a Reader<'a>,
    statements: Statements<'a>,
    blocks: usize,
    triangles: usize,
}

impl<'a> Parser<'a> {
    fn component(
        &mut self,
        opening: Statement<'a>,
        level: Level,
    ) -> Result<Component<'a>, Diagnostic> {
        self.count_block(opening)?;
        let name = opening.name(self.reader);
        let mut component = Component {
            name,
            level,
            root: None,
            settings: Settings::default(),
            children: Vec::new(),
        };
        let starts_another =
            |statement: &Statement| matches!(statement.keyword(), Some(Keyword::Component(_)));
        loop {
            let Some(statement) = self.statements.next_if(|statement| !starts_another(statement))
            else {
                self.reader.warn(opening.line, "this component has no `EndComponent`");
                break;
            };
            match statement.keyword() {
                Some(Keyword::EndComponent) => break,
                Some(Keyword::Root) => {
                    if component.root.replace(statement.word).is_some() {
                        self.reader.warn(statement.word, "this component is already a `Root`");
                    }
                    self.statements.split(self.reader, statement);
                }
                Some(Keyword::Start(kind)) => {
                    component.children.extend(self.primitive(statement, kind)?)
                }
                keyword => self.setting(
                    keyword,
                    statement,
                    &mut component.settings,
                    "directly in a component",
                ),
            }
        }
        component.children.shrink_to_fit();
        Ok(component)
    }

    fn primitive(
        &mut self,
        opening: Statement<'a>,
        kind: Primitive,
    ) -> Result<Option<Child<'a>>, Diagnostic> {
        self.count_block(opening)?;
        let reader = self.reader;
        let (mut settings, mut paint) = (Settings::default(), Paint::default());
        let (mut outline, mut reference) = (Outline::new(reader, opening.word), None);
        self.statements.split(reader, opening);
        loop {
            let belongs = |statement: &Statement| match statement.keyword() {
                Some(Keyword::Component(_)) => kind == Primitive::Refer && reference.is_none(),
                keyword => !matches!(keyword, Some(Keyword::EndComponent | Keyword::Start(_))),
            };
            let Some(statement) = self.statements.next_if(belongs) else {
                reader.warn(opening.word, format_args!("this `{kind:?}` has no `End{kind:?}`"));
                break;
            };
            match statement.keyword() {
                Some(Keyword::End(closed)) => {
                    if closed != kind {
                        reader.warn(
                            statement.word,
                            format_args!(
                                "`{}` closes a `{kind:?}`, which needs `End{kind:?}`",
                                statement.word
                            ),
                        );
                    }
                    break;
                }
                Some(Keyword::Component(level)) => {
                    reference = Some(Content::Reference(statement.name(reader), level))
                }
                Some(Keyword::Dimension(dimension, count)) => {
                    if let Some(numbers) = statement.numbers(reader, count) {
                        outline.set(dimension, DVec3::from(numbers), statement.line);
                    }
                }
                Some(Keyword::Data { with_uv }) => self.data(statement, with_uv, &mut outline)?,
                Some(Keyword::Polys) => {
                    while let Some(row) = self.statements.next_if(|statement| statement.is_row()) {
                        reader.within(
                            row.line,
                            row.line.len(),
                            limits::LINE_BYTES,
                            "bytes in a line",
                        )?;
                        reader.within(
                            row.line,
                            outline.polygons.len(),
                            limits::TRIANGLES,
                            "triangles",
                        )?;
                        outline.polygons.push(row.line);
                    }
                }
                Some(Keyword::Texture) => paint = self.texture(statement),
                Some(Keyword::TxDef) => {
                    paint = Paint {
                        day: self.image(statement),
                        repeat: Some([true; 2]),
                        ..Paint::default()
                    }
                }
                Some(Keyword::AutoGenTxCoord) => {
                    outline.projection = look_up(&[("x", 0), ("y", 1), ("z", 2)], statement.rest)
                }
                Some(Keyword::TextureTransform(motion)) => {
                    settings.texture_placement.add(reader, motion, statement)
                }
                keyword => self.setting(keyword, statement, &mut settings, "inside a primitive"),
            }
        }
        if kind == Primitive::Refer {
            if reference.is_none() {
                reader.warn(opening.word, "this `Refer` names no component");
            }
            return Ok(reference.map(|content| Child { settings, content }));
        }
        let geometry = geometry::build(kind, outline, self.triangles)?;
        self.triangles += geometry.triangles.len();
        Ok(Some(Child { settings, content: Content::Geometry(geometry, paint) }))
    }

    fn setting(
        &mut self,
        keyword: Option<Keyword>,
        statement: Statement<'a>,
        settings: &mut Settings,
        place: &str,
    ) {
        match keyword {
            Some(Keyword::Transform(motion)) => {
                settings.placement.add(self.reader, motion, statement)
            }
            Some(Keyword::Parameter(parameter)) => {
                settings.style.set(self.reader, parameter, statement)
            }
            Some(Keyword::Articulation) => {
                settings.articulate(self.reader, statement, &mut self.statements)
            }
            Some(Keyword::Ignored) => {}
            Some(_) => self.misplaced(statement, place),
            None => statement.unknown(self.reader),
        }
    }

    /// A faulty row keeps its number, as a point that nothing can use.
    fn data(
        &mut self,
        opening: Statement<'a>,
        with_uv: bool,
        outline: &mut Outline,
    ) -> Result<(), Diagnostic> {
        self.statements.split(self.reader, opening);
        let count = if with_uv { 5 } else { 3 };
        while let Some(row) = self.statements.next_if(|statement| statement.is_row()) {
            let [x, y, z, u, v] =
                leading_numbers(row.line, count).map_or([f32::NAN; 5], |row| row.map(|n| n as f32));
            if x.is_nan() {
                self.reader.warn(
                    row.line,
                    format_args!(
                        "a `{}` row needs {count} numbers; this point is left out",
                        opening.word
                    ),
                );
            }
            outline.points.push((Vec3::new(x, y, z), with_uv.then_some(Vec2::new(u, v))));
            self.reader.within(row.line, outline.points.len(), limits::VERTICES, "vertices")?;
        }
        Ok(())
    }

    fn texture(&mut self, opening: Statement<'a>) -> Paint {
        let (mut paint, mut repeat) = (Paint::default(), [true; 2]);
        let mut uses_alpha = false;
        loop {
            let belongs =
                |statement: &Statement| statement.keyword().is_none() && !statement.is_row();
            let Some(statement) = self.statements.next_if(belongs) else {
                self.reader.warn(opening.word, "this texture has no `EndTexture`");
                break;
            };
            match statement.word.to_ascii_lowercase().as_str() {
                "endtexture" => break,
                "rgb" => paint.day = self.image(statement),
                "alpha" => {
                    paint.transparency.mask =
                        self.image(statement).map(|file| file.path().to_owned())
                }
                "parm" => match statement.rest.to_ascii_lowercase().as_str() {
                    "transp" => uses_alpha = true,
                    "clamps" => repeat[0] = false,
                    "clampt" => repeat[1] = false,
                    _ => {}
                },
                _ => statement.unknown(self.reader),
            }
        }
        if !uses_alpha && paint.transparency.mask.is_none() {
            paint.transparency.alpha = AlphaUse::Ignore;
        }
        Paint { repeat: Some(repeat), ..paint }
    }

    /// The name may lack its extension.
    fn image(&self, statement: Statement) -> Option<Mention> {
        let (reader, name) = (self.reader, statement.name(self.reader));
        let with = |extension| {
            reader.loader.resolve(reader.source.folder(), &format!("{name}{extension}"))
        };
        let found = ["", ".tga", ".png", ".bmp", ".jpg", ".tif"].into_iter().find_map(with);
        found.map(|path| reader.mention(name, path)).or_else(|| reader.texture(name, name))
    }

    fn misplaced(&self, statement: Statement, place: &str) {
        self.reader.warn(
            statement.word,
            format_args!("`{}` cannot stand {place}; the line is skipped", statement.word),
        );
    }

    fn count_block(&mut self, opening: Statement) -> Result<(), Diagnostic> {
        self.blocks += 1;
        self.reader.within(
            opening.word,
            self.blocks,
            limits::MDL_BLOCKS,
            "components and primitives",
        )
    }
}
