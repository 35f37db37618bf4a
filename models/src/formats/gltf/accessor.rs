//! Numbers out of buffer views: strided, sparse and quantised.

use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::{Checked, USize64};

use super::buffers::Buffers;
use crate::{Diagnostic, limits};

/// Elements in one accessor: the corners of the most triangles allowed.
const MOST_ELEMENTS: usize = 3 * limits::TRIANGLES;
/// Numbers read in all: twenty for each vertex allowed. Any number of meshes may share an accessor.
const MOST_NUMBERS: usize = 20 * limits::VERTICES;

/// Where some elements lie.
#[derive(Clone, Copy)]
struct Run {
    accessor: usize,
    view: usize,
    offset: USize64,
    count: usize,
    component: ComponentType,
    width: usize,
}

impl Buffers<'_> {
    /// An accessor's elements. Components that it lacks are 1.
    pub(super) fn floats<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>, Diagnostic> {
        let accessor = self.document.item(&self.document.root.accessors, index, "accessor")?;
        self.elements(index, 1.0, |component, bytes| {
            let (number, largest) = number(component, bytes);
            let is_scaled = accessor.normalized && component != ComponentType::F32;
            (if is_scaled { (number / largest).max(-1.0) } else { number }) as f32
        })
    }

    pub(super) fn integers<const N: usize>(
        &self,
        index: usize,
    ) -> Result<Vec<[u32; N]>, Diagnostic> {
        self.elements(index, 0, |component, bytes| number(component, bytes).0 as u32)
    }

    fn elements<T: Copy + Default, const N: usize>(
        &self,
        index: usize,
        absent: T,
        convert: impl Fn(ComponentType, &[u8]) -> T,
    ) -> Result<Vec<[T; N]>, Diagnostic> {
        let document = self.document;
        let accessor = document.item(&document.root.accessors, index, "accessor")?;
        let fault = |why: &str| document.error(format_args!("accessor {index} {why}"));
        let (Checked::Valid(component), Checked::Valid(kind)) =
            (&accessor.component_type, accessor.type_)
        else {
            return Err(fault("has an unknown type"));
        };
        let (component, width) = (component.0, kind.multiplicity());
        if width != N && (kind, N) != (Type::Vec3, 4) {
            return Err(fault(&format!("has {width} numbers in an element, where {N} are needed")));
        }
        let count = self.count(accessor.count, N)?;
        let element = |bytes: &[u8]| {
            let mut numbers = bytes.chunks_exact(component.size());
            std::array::from_fn(|_| numbers.next().map_or(absent, |it| convert(component, it)))
        };
        let run = |view: usize, offset, count| Run {
            accessor: index,
            view,
            offset,
            count,
            component,
            width,
        };
        let mut elements: Vec<[T; N]> = match accessor.buffer_view {
            None => vec![[T::default(); N]; count],
            Some(view) => {
                let offset = accessor.byte_offset.unwrap_or_default();
                self.run(run(view.value(), offset, count))?.map(element).collect()
            }
        };
        let Some(sparse) = &accessor.sparse else { return Ok(elements) };
        let Checked::Valid(narrow) = &sparse.indices.component_type else {
            return Err(fault("has sparse indices of an unknown type"));
        };
        let count = self.count(sparse.count, N)?;
        let places = run(sparse.indices.buffer_view.value(), sparse.indices.byte_offset, count);
        let places = self.run(Run { component: narrow.0, width: 1, ..places })?;
        let values = run(sparse.values.buffer_view.value(), sparse.values.byte_offset, count);
        for (place, value) in places.zip(self.run(values)?) {
            let place = number(narrow.0, place).0 as usize;
            let past = || fault(&format!("has a sparse index, {place}, past its data"));
            *elements.get_mut(place).ok_or_else(past)? = element(value);
        }
        Ok(elements)
    }

    fn count(&self, count: USize64, width: usize) -> Result<usize, Diagnostic> {
        let count = usize::try_from(count.0).unwrap_or(usize::MAX);
        self.document.within(count, MOST_ELEMENTS, "elements in an accessor")?;
        self.spend(count * width).map(|()| count)
    }

    /// Counts numbers that are about to be worked on.
    pub(super) fn spend(&self, numbers: usize) -> Result<(), Diagnostic> {
        self.numbers.set(self.numbers.get().saturating_add(numbers));
        self.document.within(self.numbers.get(), MOST_NUMBERS, "numbers after expansion")
    }

    /// The bytes of each element.
    fn run(&self, run: Run) -> Result<impl Iterator<Item = &[u8]>, Diagnostic> {
        let Run { accessor, view, offset, count, component, width } = run;
        let ((bytes, stride), size) = (self.view(view)?, component.size() * width);
        let stride = stride.unwrap_or(size);
        let span =
            count.checked_sub(1).map_or(0, |last| last as u128 * stride as u128 + size as u128);
        let end = u128::from(offset.0) + span;
        if end > bytes.len() as u128 {
            return Err(self.document.error(format_args!(
                "accessor {accessor} ends at byte {end}, past the {} bytes of buffer view {view}",
                bytes.len()
            )));
        }
        Ok((0..count).map(move |at| &bytes[offset.0 as usize + at * stride..][..size]))
    }
}

/// A number, and the largest of its type.
fn number(component: ComponentType, bytes: &[u8]) -> (f64, f64) {
    match (component, bytes) {
        (ComponentType::I8, &[a]) => ((a as i8).into(), i8::MAX.into()),
        (ComponentType::U8, &[a]) => (a.into(), u8::MAX.into()),
        (ComponentType::I16, &[a, b]) => (i16::from_le_bytes([a, b]).into(), i16::MAX.into()),
        (ComponentType::U16, &[a, b]) => (u16::from_le_bytes([a, b]).into(), u16::MAX.into()),
        (ComponentType::U32, &[a, b, c, d]) => {
            (u32::from_le_bytes([a, b, c, d]).into(), u32::MAX.into())
        }
        (_, &[a, b, c, d]) => (f32::from_le_bytes([a, b, c, d]).into(), 1.0),
        _ => (0.0, 1.0),
    }
}
