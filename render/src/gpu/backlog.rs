//! Textures that have their room in the atlas, but must be decoded again before they can fill it.
//!
//! A first frame shows only some of a route, and of a train's states. A thread decodes the others while frames are drawn.

use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};

use railod_world::{DrawList, TextureId};
use slotmap::SecondaryMap;

use super::atlas::{Atlas, Upload};
use super::device::{Gpu, GpuError};
use super::shown::Shown;
use super::texels::Strip;

/// How far the thread works ahead of the frames.
const STRIPS_AHEAD: usize = 12;

/// `None` ends a texture.
type Delivery = (TextureId, Option<Strip>);

#[derive(Default)]
pub(super) struct Backlog {
    /// The thread skips any that have been dropped from here.
    waiting: SecondaryMap<TextureId, Arc<Upload>>,
    /// The order in which they were added.
    order: Vec<TextureId>,
    shown: Shown,
    /// The mutex only makes a renderer `Sync`.
    deliveries: Option<Mutex<Receiver<Delivery>>>,
}

impl Backlog {
    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub(super) fn has(&self, id: TextureId) -> bool {
        self.waiting.contains_key(id)
    }

    pub(super) fn add(&mut self, texture: Upload) {
        self.order.push(texture.id);
        self.waiting.insert(texture.id, Arc::new(texture));
        (self.deliveries, self.shown) = Default::default();
    }

    pub(super) fn take(&mut self, id: TextureId) -> Option<Upload> {
        self.waiting.remove(id).map(Arc::unwrap_or_clone)
    }

    /// Those that a frame cannot do without.
    pub(super) fn take_shown(&mut self, list: &DrawList) -> Vec<Upload> {
        if self.is_empty() {
            return Vec::new();
        }
        let shown = self.shown.textures(list, |id| self.waiting.contains_key(id));
        shown.into_iter().filter_map(|id| self.take(id)).collect()
    }

    pub(super) fn take_all(&mut self) -> Vec<Upload> {
        let waiting = std::mem::take(self).waiting;
        waiting.into_iter().map(|(_, texture)| Arc::unwrap_or_clone(texture)).collect()
    }

    /// Sends what the thread has ready, until it has sent `allowance` bytes. Returns how many it did.
    pub(super) fn trickle(
        &mut self,
        gpu: &Gpu,
        atlas: &Atlas,
        allowance: u64,
    ) -> Result<u64, GpuError> {
        let mut sent = 0;
        while sent < allowance && !self.is_empty() {
            let deliveries = self.deliveries.get_or_insert_with(|| {
                Mutex::new(start(self.order.iter().filter_map(|&id| self.waiting.get(id))))
            });
            match deliveries.get_mut().unwrap_or_else(PoisonError::into_inner).try_recv() {
                Ok((id, None)) => _ = self.take(id),
                Ok((id, Some(strip))) if self.has(id) => {
                    atlas.write(gpu, id, &strip);
                    sent += strip.bytes();
                }
                Ok(_) => {}
                Err(TryRecvError::Empty) => break,
                // There is no thread.
                Err(TryRecvError::Disconnected) => {
                    let rest = self.take_all();
                    atlas.fill(gpu, &rest)?;
                    sent += rest.iter().map(Upload::bytes).sum::<u64>();
                }
            }
        }
        if self.is_empty() {
            *self = Self::default();
        }
        Ok(sent)
    }
}

/// The thread ends when all is delivered, or nobody listens.
fn start<'a>(textures: impl Iterator<Item = &'a Arc<Upload>>) -> Receiver<Delivery> {
    let textures: Vec<_> = textures.map(Arc::downgrade).collect();
    let (sender, receiver) = sync_channel(STRIPS_AHEAD);
    let deliver = move || {
        textures.iter().filter_map(|it| it.upgrade()).try_for_each(|texture| {
            let levels = texture.levels();
            let mut strips = levels.strips().map(Some).chain([None]);
            strips.try_for_each(|strip| sender.send((texture.id, strip)).ok())
        })
    };
    _ = std::thread::Builder::new().name("textures".into()).spawn(deliver);
    receiver
}
