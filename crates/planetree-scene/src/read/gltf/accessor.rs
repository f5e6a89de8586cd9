//! Accessors, read in place and in any order: many primitives may each use a few vertices of one.

use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use planetree::glam::DVec3;

use super::buffers::{Buffers, slice};
use crate::limits::MAX_SPARSE_ONLY_ELEMENTS;

/// Evenly spaced elements that are known to lie within their buffer view.
#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: ComponentType,
}

impl<'a> Elements<'a> {
    fn new(
        buffers: &'a Buffers,
        (view, offset): (Index<json::buffer::View>, u64),
        count: u64,
        (component, components): (ComponentType, usize),
    ) -> Result<Self, String> {
        let (bytes, stride) = buffers.view(view.value())?;
        let size = component.size() * components;
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(format!("a stride of {stride} is less than an element's {size} bytes"));
        }
        let length = count
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
        let too_few = || format!("it claims {count} elements, more than buffer view {view} holds");
        Ok(Self { bytes: slice(bytes, offset, length).ok_or_else(too_few)?, stride, component })
    }

    /// Every component type is exact in `f64`.
    fn get(&self, element: usize, component: usize) -> f64 {
        let b = &self.bytes[element * self.stride + component * self.component.size()..];
        match self.component {
            ComponentType::I8 => b[0].cast_signed().into(),
            ComponentType::U8 => b[0].into(),
            ComponentType::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
            ComponentType::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
            ComponentType::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            ComponentType::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
        }
    }
}

pub(super) struct Accessor<'a> {
    pub count: usize,
    /// `None` stands for zeros.
    base: Option<Elements<'a>>,
    /// The elements that are replaced, in ascending order, and their values.
    sparse: Option<(Vec<u32>, Elements<'a>)>,
    /// For normalised integers, the one that stands for 1.
    unit: Option<f64>,
}

impl<'a> Accessor<'a> {
    /// `kind` is `Vec3` for positions and `Scalar` for indices.
    pub fn new(source: &json::Accessor, kind: Type, buffers: &'a Buffers) -> Result<Self, String> {
        use ComponentType::*;
        let component = match (source.type_, source.component_type) {
            (Valid(found), Valid(component)) if found == kind => component.0,
            _ => return Err(format!("it is not a {kind:?} of a known component type")),
        };
        if kind == Type::Scalar && !matches!(component, U8 | U16 | U32) {
            return Err("indices must be unsigned integers".into());
        }
        let (count, format) = (source.count.0, (component, kind.multiplicity()));
        let start = source.buffer_view.map(|view| (view, source.byte_offset.unwrap_or_default().0));
        let base = start.map(|start| Elements::new(buffers, start, count, format)).transpose()?;
        let sparse =
            source.sparse.as_ref().map(|sparse| read_sparse(sparse, count, format, buffers));
        if base.is_none() && sparse.is_none() {
            return Err("it has no data; if the mesh is compressed, export it uncompressed".into());
        }
        if base.is_none() && count > MAX_SPARSE_ONLY_ELEMENTS {
            return Err(format!(
                "it passes the limit of {MAX_SPARSE_ONLY_ELEMENTS} sparse elements"
            ));
        }
        let unit = match component {
            _ if !source.normalized => None,
            I8 => Some(i8::MAX.into()),
            U8 => Some(u8::MAX.into()),
            I16 => Some(i16::MAX.into()),
            U16 => Some(u16::MAX.into()),
            U32 | F32 => None,
        };
        Ok(Self { count: count as usize, base, sparse: sparse.transpose()?, unit })
    }

    fn locate(&self, element: usize) -> Option<(&Elements<'a>, usize)> {
        let replaced = self.sparse.as_ref().and_then(|(indices, values)| {
            Some((values, indices.binary_search(&(element as u32)).ok()?))
        });
        replaced.or_else(|| Some((self.base.as_ref()?, element)))
    }

    pub fn index(&self, element: usize) -> usize {
        self.locate(element).map_or(0, |(elements, at)| elements.get(at, 0) as usize)
    }

    pub fn position(&self, element: usize) -> DVec3 {
        let stored = self.locate(element).map_or(DVec3::ZERO, |(elements, at)| {
            DVec3::from([0, 1, 2].map(|axis| elements.get(at, axis)))
        });
        self.unit.map_or(stored, |unit| (stored / unit).max(DVec3::NEG_ONE))
    }
}

fn read_sparse<'a>(
    sparse: &json::accessor::sparse::Sparse,
    accessor_count: u64,
    format: (ComponentType, usize),
    buffers: &'a Buffers,
) -> Result<(Vec<u32>, Elements<'a>), String> {
    let (count, indices, values) = (sparse.count.0, &sparse.indices, &sparse.values);
    let Valid(index_type) = indices.component_type else {
        return Err("sparse indices must be unsigned integers".into());
    };
    let start = (indices.buffer_view, indices.byte_offset.0);
    let indices = Elements::new(buffers, start, count, (index_type.0, 1))?;
    let indices: Vec<_> = (0..count as usize).map(|at| indices.get(at, 0) as u32).collect();
    let in_range = indices.last().is_none_or(|&last| u64::from(last) < accessor_count);
    if !in_range || !indices.is_sorted_by(|a, b| a < b) {
        return Err(format!("its sparse indices must rise and stay below {accessor_count}"));
    }
    Ok((
        indices,
        Elements::new(buffers, (values.buffer_view, values.byte_offset.0), count, format)?,
    ))
}
