//! A copy that has been baked, and waits in a temporary folder to be compared and saved.

use std::path::{Path, PathBuf};

use anyhow::Result;
use railod_tiers::Preset;
use tempfile::TempDir;

use super::gains::Gains;
use super::saving::Saving;
use crate::bake::Outcome;
use crate::console::Console;
use crate::stage::StageArgs;
use crate::view::subject::Subject;

pub(super) struct BakedCopy {
    /// Whichever of the copy and the original is not on screen.
    pub(super) hidden: Subject,
    pub(super) is_shown: bool,
    pub(super) gains: Gains,
    pub(super) saving: Saving,
    /// Last, so that a save has ended before its files go.
    _scratch: TempDir,
}

impl BakedCopy {
    pub(super) fn open(
        outcome: Outcome,
        scratch: TempDir,
        original: &Path,
        mut args: StageArgs,
    ) -> Result<Self> {
        let original = railod_models::normalize(&std::path::absolute(original)?);
        let (target, files, folder, name): (PathBuf, _, &Path, _) = match &outcome {
            Outcome::Routes(baked, _) => {
                (baked.routes[0].file.clone(), &baked.files, &baked.root, original.file_stem())
            }
            Outcome::Train(baked, out) => {
                let folder = original.ancestors().find(|it| it.is_dir()).unwrap_or(&original);
                (out.clone(), &baked.files, folder, folder.file_name())
            }
        };
        let saving = Saving::new(scratch.path(), files, folder, name.unwrap_or_default());
        // OpenBVE has no levels but those in the copy's own files.
        (args.train.preset, args.train.lod_cfg, args.level) = (Some(Preset::Off), None, None);
        let hidden = Subject::open(Some(target), args, &Console::new(false))?;
        Ok(Self { hidden, is_shown: false, gains: outcome.into(), saving, _scratch: scratch })
    }
}
