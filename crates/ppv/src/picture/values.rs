//! Memory for the values of an array.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// Faulting in a large array by small pages takes longer than computing it, so it asks for huge ones.
#[derive(Debug)]
pub(super) enum Values {
    Small(Vec<f32>),
    Large(MmapMut),
}

impl Values {
    pub(super) fn zeros(count: usize) -> Self {
        let bytes = count * size_of::<f32>();
        match (bytes > 2 * HUGE_PAGE).then(|| MmapMut::map_anon(bytes)) {
            Some(Ok(memory)) => {
                // Mere advice: small pages serve too.
                #[cfg(target_os = "linux")]
                let _ = memory.advise(memmap2::Advice::HugePage);
                Self::Large(memory)
            }
            _ => Self::Small(vec![0.0; count]),
        }
    }
}

impl Deref for Values {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        match self {
            Self::Small(values) => values,
            Self::Large(memory) => bytemuck::cast_slice(memory),
        }
    }
}

impl DerefMut for Values {
    fn deref_mut(&mut self) -> &mut [f32] {
        match self {
            Self::Small(values) => values,
            Self::Large(memory) => bytemuck::cast_slice_mut(memory),
        }
    }
}

impl Clone for Values {
    fn clone(&self) -> Self {
        Self::Small(self.to_vec())
    }
}

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Values {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}
