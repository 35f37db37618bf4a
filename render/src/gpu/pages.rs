//! Room in the atlas: pages of one size, with as little to spare as can be found.

use std::cmp::Reverse;

use glam::{UVec2, uvec2};
use guillotiere::{AllocId, AllocatorOptions, AtlasAllocator, Size, size2};

/// Pages that are full grow by at least one part in this many.
const GROWTH: u32 = 8;
/// Past this many, pages grow rather than multiply, as adding one copies them all.
const MANY_PAGES: usize = 32;
/// Each try at a first packing is larger by one part in this many.
const LOOSER: u32 = 40;
/// A first packing tries this many numbers of pages, since a few large textures seldom fill a square.
const PAGE_COUNTS: usize = 8;
/// So many textures fill any page well, and would make each try slow.
const MANY_ROOMS: usize = 1000;

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) page: u32,
    pub(super) corner: UVec2,
    id: AllocId,
}

pub(super) struct Pages {
    free: Vec<AtlasAllocator>,
    size: UVec2,
    /// How far across and down any place has reached.
    pub(super) extent: UVec2,
    fewest: usize,
    largest: u32,
    places: usize,
}

pub(super) fn area(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
}

fn signed(size: UVec2) -> Size {
    size2(size.x as i32, size.y as i32)
}

fn page(size: UVec2) -> AtlasAllocator {
    // What the allocator counts as small gets the tightest gap.
    let (small_size_threshold, large_size_threshold) = (i32::MAX, i32::MAX);
    let options =
        AllocatorOptions { small_size_threshold, large_size_threshold, ..Default::default() };
    AtlasAllocator::with_options(signed(size), &options)
}

impl Pages {
    /// There will be at least `fewest`, with sides of at most `largest`.
    pub(super) fn new(fewest: usize, largest: u32) -> Self {
        Self { free: Vec::new(), size: UVec2::ONE, extent: UVec2::ONE, fewest, largest, places: 0 }
    }

    pub(super) fn count(&self) -> usize {
        self.free.len().max(self.fewest)
    }

    pub(super) fn remove(&mut self, place: Place) {
        self.free[place.page as usize].deallocate(place.id);
        self.places -= 1;
    }

    /// Gives a place to each room, which must fit the largest page. No earlier place moves.
    pub(super) fn add<K: Copy>(&mut self, mut rooms: Vec<(K, UVec2)>) -> Vec<(K, Place)> {
        rooms.sort_by_key(|&(_, room)| Reverse((room.y, room.x)));
        if self.places == 0 && !rooms.is_empty() {
            let places;
            (*self, places) = self.tightest(&rooms);
            return places;
        }
        let mut place = |room| {
            loop {
                match self.find(room) {
                    Some(place) => break place,
                    None => self.grow(room),
                }
            }
        };
        rooms.into_iter().map(|(key, room)| (key, place(room))).collect()
    }

    fn texels(&self) -> u64 {
        area(self.extent) * self.count() as u64
    }

    fn tightest<K: Copy>(&self, rooms: &[(K, UVec2)]) -> (Self, Vec<(K, Place)>) {
        let total: u64 = rooms.iter().map(|&(_, room)| area(room)).sum();
        let (least, most) = (
            rooms.iter().fold(UVec2::ONE, |least, &(_, room)| least.max(room)),
            UVec2::splat(self.largest),
        );
        let choices = if rooms.len() > MANY_ROOMS { 1 } else { PAGE_COUNTS };
        let first = self.fewest.max(total.div_ceil(area(most)) as usize);
        let (mut best, mut count) = (None::<(Self, _)>, first);
        loop {
            let share = total / count as u64;
            let columns = (share.isqrt() as u32 / least.x).clamp(1, self.largest / least.x);
            let width = columns * least.x;
            let size = uvec2(width, (share / u64::from(width)) as u32).clamp(least, most);
            let looser = |&size: &UVec2| {
                let step = if size.y < most.y { UVec2::Y } else { UVec2::X };
                (size != most).then(|| (size + step * (size / LOOSER + 1)).min(most))
            };
            let to_beat = best.as_ref().map_or(u64::MAX, |(pages, _)| pages.texels());
            best = std::iter::successors(Some(size), looser)
                .take_while(|&size| area(size) * (count as u64) < to_beat)
                .find_map(|size| self.filled(rooms, size, count))
                .or(best);
            count += 1;
            if let Some(best) = best.take_if(|_| count >= first + choices) {
                return best;
            }
        }
    }

    /// `None` unless all the rooms fit.
    fn filled<K: Copy>(
        &self,
        rooms: &[(K, UVec2)],
        size: UVec2,
        count: usize,
    ) -> Option<(Self, Vec<(K, Place)>)> {
        let free = vec![page(size); count];
        let mut pages = Self { free, size, ..Self::new(self.fewest, self.largest) };
        let places = rooms.iter().map(|&(key, room)| Some((key, pages.find(room)?)));
        let places = places.collect::<Option<_>>()?;
        Some((pages, places))
    }

    fn find(&mut self, room: UVec2) -> Option<Place> {
        let mut pages = (0..).zip(&mut self.free);
        let (page, found) =
            pages.find_map(|(page, it)| Some((page, it.allocate(signed(room))?)))?;
        let corner = uvec2(found.rectangle.min.x as u32, found.rectangle.min.y as u32);
        (self.extent, self.places) = (self.extent.max(corner + room), self.places + 1);
        Some(Place { page, corner, id: found.id })
    }

    /// Adds a page, or a strip along the shorter side of each, whichever is less.
    fn grow(&mut self, room: UVec2) {
        let (size, count) = (self.size.max(room), self.free.len());
        let side = if size.x < size.y { UVec2::X } else { UVec2::Y };
        let grown = (size + side * room.max(size / GROWTH)).min(UVec2::splat(self.largest));
        let is_less = area(size) * (count as u64 + 1) < area(grown) * count as u64;
        if size == self.size && (grown == size || is_less && count < MANY_PAGES) {
            self.free.push(page(size));
        } else {
            self.size = grown;
            self.free.iter_mut().for_each(|page| page.grow(signed(grown)));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Default::default() })]

        #[test]
        fn no_two_places_overlap_or_leave_the_pages(
            batches in prop::collection::vec(prop::collection::vec((1..=256_u32, 1..=256_u32), 0..30), 1..4),
            fewest in 1..=2_usize,
        ) {
            let (mut pages, mut all) = (Pages::new(fewest, 256), Vec::new());
            for batch in batches {
                all.extend(pages.add(batch.into_iter().map(UVec2::from).map(|it| (it, it)).collect()));
            }
            prop_assert!(pages.extent.max_element() <= 256);
            for (index, &(room, place)) in all.iter().enumerate() {
                let end = place.corner + room;
                prop_assert!(end.cmple(pages.extent).all() && (place.page as usize) < pages.count());
                let mut earlier = all[..index].iter().filter(|(_, it)| it.page == place.page);
                prop_assert!(!earlier.any(|&(room, it)| (it.corner.cmplt(end) & place.corner.cmplt(it.corner + room)).all()));
            }
        }
    }
}
