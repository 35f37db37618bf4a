//! Gathers instances by the group that they show, and lays the groups out as batches.
//!
//! One frame is much like the last, so most instances are written straight into the list, where
//! their group was then. A second copy of a large list would not stay in the processor's cache.

use std::ops::Range;

use glam::Vec3;
use railod_mesh::Blend;
use slotmap::SecondaryMap;

use crate::ids::ShapeId;
use crate::library::Library;
use crate::list::{Batch, DrawList, Instance};
use crate::prefetch::fetch_ahead_of;
use crate::shape::{PASSES, bits};

/// Some of the triangles of a group of a route's cell.
pub(super) struct Run {
    pub(super) indices: Range<u32>,
    pub(super) is_fading: bool,
    pub(super) in_panes: bool,
}

/// The instances of one group of one shape.
#[derive(Default)]
struct Bucket {
    /// Those that are in the list already, where it has room up to `room_end`.
    placed: Range<usize>,
    room_end: usize,
    /// Those that follow them. A group that is ordered by its distance has all of its own here.
    waiting: Vec<Instance>,
    dithered: bool,
    /// The indices that show, unless that is all.
    indices: Option<Range<u32>>,
    /// How many of the last instances are near.
    in_panes: u32,
}

/// A bucket that has something in it.
struct Filled {
    key: (Blend, i64, i64),
    shape: ShapeId,
    group: usize,
    /// Where its [placed](Bucket::placed) instances lie.
    from: Range<usize>,
}

#[derive(Default)]
pub(super) struct Buckets {
    /// For each shape, whether it is in `used`, and a bucket for each group.
    by_shape: SecondaryMap<ShapeId, (bool, Vec<Bucket>)>,
    used: Vec<ShapeId>,
    /// One for each batch of the last list.
    order: Vec<Filled>,
}

impl Buckets {
    pub(super) fn keep_those_of(&mut self, library: &Library) {
        self.by_shape.retain(|shape, _| library.shapes.contains_key(shape));
    }

    /// Adds an instance to some of a shape's `count` groups. `list` is as [`lay_out`](Self::lay_out) left it.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        list: &mut [Instance],
        (shape, count): (ShapeId, usize),
        groups: u64,
        instance: Instance,
        in_panes: bool,
    ) {
        let (is_used, buckets) = match self.by_shape.get_mut(shape) {
            Some(known) => known,
            None => {
                self.by_shape
                    .insert(shape, (false, (0..count).map(|_| Bucket::default()).collect()));
                &mut self.by_shape[shape]
            }
        };
        if !std::mem::replace(is_used, true) {
            self.used.push(shape);
        }
        let is_dithered = (instance.dither[0] != 0.0) | (instance.dither[1] != 1.0);
        for group in bits(groups) {
            let bucket = &mut buckets[group];
            if bucket.placed.end < bucket.room_end {
                fetch_ahead_of(&list[bucket.placed.end]);
                list[bucket.placed.end] = instance;
                bucket.placed.end += 1;
            } else {
                bucket.waiting.push(instance);
            }
            bucket.dithered |= is_dithered;
            bucket.in_panes += u32::from(in_panes);
        }
    }

    /// Adds part of a group of a cell's shape. A run in panes must come last.
    pub(super) fn add_run(&mut self, shape: ShapeId, group: usize, instance: Instance, run: Run) {
        if run.indices.is_empty() {
            return;
        }
        self.add(&mut [], (shape, PASSES.len()), 1 << group, instance, run.in_panes);
        let bucket = &mut self.by_shape[shape].1[group];
        let before = bucket.indices.take().unwrap_or(run.indices.clone());
        bucket.indices = Some(before.start.min(run.indices.start)..before.end.max(run.indices.end));
        bucket.dithered |= run.is_fading;
    }

    /// Makes the list's batches, and empties the buckets.
    pub(super) fn lay_out(&mut self, DrawList { library, batches, instances, .. }: &mut DrawList) {
        for Filled { shape, group, .. } in self.order.drain(..) {
            self.by_shape.get_mut(shape).into_iter().for_each(|it| it.1[group].room_end = 0);
        }
        self.put_in_order(library);
        batches.clear();
        let mut end = 0;
        for &Filled { shape, group, key: (pass, ..), .. } in &self.order {
            let bucket = &mut self.by_shape[shape].1[group];
            let start = end;
            end += bucket.placed.len() + bucket.waiting.len();
            let keeps_its_turn = pass != Blend::Glass && bucket.indices.is_none();
            (bucket.placed, bucket.room_end) = (start..start, if keeps_its_turn { end } else { 0 });
            batches.push(Batch {
                shape,
                group,
                indices: (bucket.indices.take())
                    .unwrap_or_else(|| library.shapes[shape].groups[group].indices.clone()),
                instances: start as u32..end as u32,
                dithered: std::mem::take(&mut bucket.dithered),
                in_panes: std::mem::take(&mut bucket.in_panes),
            });
        }

        instances.resize(end.max(instances.len()), Instance::at(Vec3::ZERO, 0));
        // They keep their order, so these two sweeps never write over any that have yet to move.
        let moves = (self.order.iter().zip(&*batches).filter(|(it, _)| !it.from.is_empty()))
            .map(|(it, batch)| (it.from.clone(), batch.instances.start as usize));
        let (back, on) = (moves.clone(), moves.rev());
        for (from, to) in
            back.filter(|it| it.1 < it.0.start).chain(on.filter(|it| it.1 > it.0.start))
        {
            instances.copy_within(from, to);
        }
        for batch in batches {
            let waiting = &mut self.by_shape[batch.shape].1[batch.group].waiting;
            let end = batch.instances.end as usize;
            instances[end - waiting.len()..end].copy_from_slice(waiting);
            waiting.clear();
        }
        instances.truncate(end);
    }

    /// Solid groups go from the newest shape and the outermost layer, since bodies hide saloons and
    /// everything hides the ground; a route's cells follow, from the nearest. Glass goes from far to near, with a saloon's under its body's.
    fn put_in_order(&mut self, library: &Library) {
        self.used.sort_unstable();
        for (rank, shape) in (0..).zip(self.used.drain(..)) {
            let (is_used, buckets) = &mut self.by_shape[shape];
            *is_used = false;
            let is_filled = |it: &Bucket| !it.placed.is_empty() || !it.waiting.is_empty();
            for (group, bucket) in buckets.iter_mut().enumerate().filter(|(_, it)| is_filled(it)) {
                let about = &library.shapes[shape];
                let (pass, place) = (about.groups[group].pass, rank << 8 | group as i64);
                let key = match pass {
                    Blend::Opaque | Blend::CutOut => {
                        let cell = bucket.indices.as_ref().and(bucket.waiting.first());
                        (
                            pass,
                            cell.map_or(0, |it| it.position.length_squared().to_bits().into()),
                            -place,
                        )
                    }
                    Blend::Glass => {
                        (pass, -i64::from(bucket.sort_far_to_near(about.sphere.0)), place)
                    }
                    Blend::Additive => (pass, 0, place),
                };
                self.order.push(Filled { key, shape, group, from: bucket.placed.clone() });
            }
        }
        self.order.sort_unstable_by_key(|it| it.key);
    }
}

impl Bucket {
    /// Returns the bits of the nearest one's squared distance, which order as it does.
    fn sort_far_to_near(&mut self, centre: Vec3) -> u32 {
        let far = self.waiting.len() - self.in_panes as usize;
        let squared = |instance: &Instance| instance.position.length_squared().to_bits();
        self.waiting[..far].sort_unstable_by_key(|instance| std::cmp::Reverse(squared(instance)));
        let nearest = self.waiting.get(far.max(1) - 1).map(|instance| instance.place(centre));
        nearest.map_or(0, |centre| centre.length_squared().to_bits())
    }
}
