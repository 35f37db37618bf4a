//! One level's tree: its root, and where each `Refer` leads. It is measured before it is expanded.

use hashbrown::HashMap;

use super::keyword::Level;
use super::parse::{Component, Content};
use crate::reader::Reader;
use crate::{Diagnostic, did_you_mean, limits};

/// Components by level and lower-case name.
pub(super) type Names = HashMap<(Level, String), usize>;

pub(super) fn names(reader: &Reader, components: &[Component]) -> Names {
    let mut names = Names::new();
    for (index, component) in components.iter().enumerate() {
        if *names.entry((component.level, component.name.to_lowercase())).or_insert(index) != index
        {
            reader.warn(
                component.name,
                format_args!("`{}` is defined twice; the first one counts", component.name),
            );
        }
    }
    names
}

#[derive(Clone, Copy, Default)]
struct Size {
    blocks: usize,
    triangles: usize,
    points: usize,
    depth: usize,
}

#[derive(Clone, Copy)]
enum Visit {
    Unseen,
    Open,
    Done(Size),
}

pub(super) struct Hierarchy<'a> {
    reader: &'a Reader<'a>,
    pub(super) components: &'a [Component<'a>],
    names: &'a Names,
    level: usize,
    visits: Vec<Visit>,
    /// From a component and the index of its `Refer`. No cycle is left among these.
    pub(super) targets: HashMap<(usize, usize), usize>,
}

impl<'a> Hierarchy<'a> {
    pub(super) fn new(
        reader: &'a Reader<'a>,
        components: &'a [Component<'a>],
        names: &'a Names,
        level: usize,
    ) -> Self {
        Self {
            reader,
            components,
            names,
            level,
            visits: vec![Visit::Unseen; components.len()],
            targets: HashMap::new(),
        }
    }

    /// Follows every reference, those out of the root's reach too, and returns the root.
    pub(super) fn resolve(&mut self, two_levels: bool) -> Result<Option<usize>, Diagnostic> {
        let stated = self.stated_root();
        let level = Some(self.level);
        let is_own = |component: &Component| component.level == level || !two_levels;
        let own: Vec<_> =
            (0..self.components.len()).filter(|&index| is_own(&self.components[index])).collect();
        for &index in stated.iter().chain(&own) {
            self.measure(index, 1)?;
        }
        let root = stated.or_else(|| self.likely_root(own));
        if let Some(root) = root {
            let (size, at) = (self.measure(root, 1)?, self.components[root].name);
            self.reader.within(
                at,
                size.blocks,
                limits::PIECES,
                "components and primitives after expansion",
            )?;
            self.reader.within(
                at,
                size.triangles,
                limits::TRIANGLES,
                "triangles after expansion",
            )?;
            self.reader.within(at, size.points, limits::VERTICES, "vertices after expansion")?;
        }
        Ok(root)
    }

    fn stated_root(&self) -> Option<usize> {
        [Some(self.level), None].into_iter().find_map(|level| {
            let of_level = self
                .components
                .iter()
                .enumerate()
                .filter(|(_, component)| component.level == level);
            let mut roots =
                of_level.filter_map(|(index, component)| Some((index, component.root?)));
            let (first, _) = roots.next()?;
            let name = self.components[first].name;
            roots.for_each(|(_, at)| {
                self.reader.warn(
                    at,
                    format_args!(
                        "a level has one `Root`, and `{name}` is the first; this one is ignored"
                    ),
                )
            });
            Some(first)
        })
    }

    /// With no `Root`, the component that holds the most.
    fn likely_root(&self, mut own: Vec<usize>) -> Option<usize> {
        if own.is_empty() {
            own.extend(
                (0..self.components.len()).filter(|&index| self.components[index].level.is_none()),
            );
        }
        let root = own.into_iter().max_by_key(|&index| match self.visits[index] {
            Visit::Done(size) => (size.triangles, size.blocks),
            _ => (0, 0),
        })?;
        let (level, name) = (self.level, self.components[root].name);
        self.reader
            .warn(name, format_args!("level {level} has no `Root`; `{name}` is drawn as its root"));
        Some(root)
    }

    fn measure(&mut self, index: usize, depth: usize) -> Result<Size, Diagnostic> {
        if let Visit::Done(size) = self.visits[index] {
            return Ok(size);
        }
        self.visits[index] = Visit::Open;
        let component = &self.components[index];
        let mut total = Size { blocks: 1 + component.children.len(), depth: 1, ..Size::default() };
        for (place, child) in component.children.iter().enumerate() {
            let size = match &child.content {
                Content::Geometry(geometry, _) => Size {
                    triangles: geometry.triangles.len(),
                    points: geometry.points.len(),
                    ..Size::default()
                },
                &Content::Reference(name, stated) => {
                    let Some(target) = self.target(name, stated) else { continue };
                    self.reader.within(name, depth + 1, limits::DEPTH, "nested references")?;
                    self.targets.insert((index, place), target);
                    let size = self.measure(target, depth + 1)?;
                    self.reader.within(name, size.depth + 1, limits::DEPTH, "nested references")?;
                    size
                }
            };
            total.blocks = total.blocks.saturating_add(size.blocks);
            total.triangles = total.triangles.saturating_add(size.triangles);
            total.points = total.points.saturating_add(size.points);
            total.depth = total.depth.max(size.depth + 1);
        }
        self.visits[index] = Visit::Done(total);
        Ok(total)
    }

    fn target(&self, name: &str, stated: Level) -> Option<usize> {
        let (level, other) = (self.level, 1 - self.level);
        let find = |level| self.names.get(&(level, name.to_lowercase())).copied();
        let found = find(Some(level)).or_else(|| find(None)).filter(|_| stated != Some(other));
        match found {
            Some(target) if !matches!(self.visits[target], Visit::Open) => return Some(target),
            Some(_) => self
                .reader
                .warn(name, format_args!("`{name}` refers to itself; the cycle is cut here")),
            None if stated == Some(other) || find(Some(other)).is_some() => {
                self.reader.warn(
                    name,
                    format_args!(
                        "`{name}` belongs to level {other}, which level {level} cannot refer to"
                    ),
                );
            }
            None => {
                let help = || {
                    did_you_mean(
                        name,
                        self.components.iter().take(10_000).map(|component| component.name),
                    )
                };
                self.reader.advise(name, format_args!("there is no component `{name}`"), help);
            }
        }
        None
    }
}
