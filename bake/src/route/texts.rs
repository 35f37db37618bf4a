//! A route's text files under every random choice, and the names in them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use railod_models::route::{Origin, Route};
use railod_models::{Reference, Role, Spelling};

pub(super) struct Texts<'a> {
    route: &'a Route,
    /// By the file that holds them, in the order of their places.
    names: HashMap<&'a Path, Vec<&'a Reference>>,
    /// By each included file, the places that name it.
    pub(super) includes: HashMap<&'a Path, Vec<&'a Reference>>,
    /// Files that can get no new name, and so cannot change.
    fixed: HashSet<&'a Path>,
}

impl<'a> Texts<'a> {
    pub(super) fn of(route: &'a Route, references: &'a [Reference]) -> Self {
        let mut names = HashMap::<_, Vec<_>>::new();
        references.iter().for_each(|it| names.entry(&*it.from).or_default().push(it));
        let (mut includes, mut waiting) = (HashMap::<_, Vec<_>>::new(), vec![&*route.path]);
        while let Some(file) = waiting.pop() {
            for &found in
                names.get(file).into_iter().flatten().filter(|it| it.role == Role::Settings)
            {
                let known = includes.entry(&*found.file).or_default();
                waiting
                    .extend((known.is_empty() && found.file != route.path).then_some(&*found.file));
                known.push(found);
            }
        }
        let mut texts = Self { route, names, includes, fixed: HashSet::new() };
        let is_made_up = |file: &&&Path| {
            let mut includers = texts.includers([**file]).into_iter();
            includers.any(|it| texts.includes.get(it).into_iter().flatten().any(|it| !is_spelt(it)))
        };
        texts.fixed = texts.includes.keys().filter(is_made_up).copied().collect();
        texts
    }

    /// Some files, and all that include them, however indirectly.
    pub(super) fn includers(
        &self,
        files: impl IntoIterator<Item = &'a Path>,
    ) -> BTreeSet<&'a Path> {
        let (mut all, mut waiting) = (BTreeSet::new(), Vec::from_iter(files));
        while let Some(file) = waiting.pop() {
            if all.insert(file) {
                waiting.extend(self.includes.get(file).into_iter().flatten().map(|it| &*it.from));
            }
        }
        all
    }

    /// An expression, if its file can be changed.
    pub(super) fn editable(&self, origin: Origin) -> Option<(&'a Path, Spelling)> {
        Some(self.route.spelling(origin)).filter(|(file, _)| !self.fixed.contains(file))
    }

    /// The name of the object in a definition, if it is written out there.
    pub(super) fn object_name(
        &self,
        origin: Origin,
        object: &Path,
    ) -> Option<(&'a Path, &'a Spelling)> {
        let (file, Spelling { range, .. }) = self.editable(origin)?;
        let names = self.names.get(file)?;
        let start = |it: &Reference| it.spelling.as_ref().map(|it| it.range.start);
        let later = &names[names.partition_point(|it| start(it) < Some(range.start))..];
        let mut within = later.iter().take_while(|it| start(it) < Some(range.end));
        let found = within.find(|it| it.file == object && is_spelt(it))?;
        Some((file, found.spelling.as_ref()?))
    }
}

fn is_spelt(reference: &Reference) -> bool {
    reference.spelling.as_ref().is_some_and(|spelling| spelling.text == reference.name)
}
