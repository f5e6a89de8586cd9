//! The bytes behind a document. A buffer is loaded only if geometry is in it.

use std::cell::{Cell, OnceCell};
use std::path::Path;

use data_url::DataUrl;
use percent_encoding::percent_decode_str;

use super::document::{Document, item};
use crate::limits::MAX_FILE_BYTES;
use crate::read::read_bytes;
use crate::text::quoted;

pub(super) struct Buffers<'a> {
    document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    folder: &'a Path,
    loaded: Vec<OnceCell<Vec<u8>>>,
    external_bytes: Cell<u64>,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, binary_chunk: Option<&'a [u8]>, folder: &'a Path) -> Self {
        let loaded = vec![OnceCell::new(); document.buffers.len()];
        Self { document, binary_chunk, folder, loaded, external_bytes: Cell::new(0) }
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), String> {
        let view = item(&self.document.buffer_views, "buffer view", index)?;
        let buffer = self.buffer(view.buffer.value())?;
        let bytes = slice(buffer, view.byte_offset.unwrap_or_default().0, view.byte_length.0);
        let past_end =
            || format!("buffer view {index} ends past its buffer's {} bytes", buffer.len());
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride != 0);
        Ok((bytes.ok_or_else(past_end)?, stride))
    }

    fn buffer(&self, index: usize) -> Result<&[u8], String> {
        let buffer = item(&self.document.buffers, "buffer", index)?;
        let bytes = match (self.loaded[index].get(), &buffer.uri, self.binary_chunk) {
            (Some(loaded), ..) => loaded,
            (_, Some(uri), _) => {
                let bytes = self.fetch(uri).map_err(|cause| format!("buffer {index}: {cause}"))?;
                self.loaded[index].get_or_init(|| bytes)
            }
            (_, _, Some(chunk)) if index == 0 => chunk,
            _ => return Err(format!("buffer {index} has no uri, and is not a GLB's binary chunk")),
        };
        let (claimed, held) = (buffer.byte_length.0, bytes.len() as u64);
        if claimed > held {
            return Err(format!("buffer {index} claims {claimed} bytes, but holds {held}"));
        }
        Ok(bytes)
    }

    fn fetch(&self, uri: &str) -> Result<Vec<u8>, String> {
        if let Ok(data) = DataUrl::process(uri) {
            let decoded = data.decode_to_vec();
            return Ok(decoded.map_err(|error| format!("its data URI is damaged: {error}"))?.0);
        }
        if uri.contains("://") {
            return Err(format!("{} is not fetched; give a relative path to a file", quoted(uri)));
        }
        let path = self.folder.join(&*percent_decode_str(uri).decode_utf8_lossy());
        let unreadable = |error| format!("cannot read {}: {error}", quoted(uri));
        let metadata = path.metadata().map_err(unreadable)?;
        // A device or a pipe might never end.
        if !metadata.is_file() {
            return Err(format!("{} is not a file", quoted(uri)));
        }
        self.external_bytes.set(self.external_bytes.get() + metadata.len());
        if self.external_bytes.get() > MAX_FILE_BYTES {
            return Err(format!("the buffers pass the limit of {} GiB", MAX_FILE_BYTES >> 30));
        }
        read_bytes(&path).map_err(unreadable)
    }
}

/// `length` bytes from `offset` on, if there are that many.
pub(super) fn slice(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
}
