//! Tests of the decoder, the encoder and what is built on them.

mod causes;
mod classes;
mod decoder;
mod decoding;
mod extract;
mod faults;
mod firmware;
mod forms;
mod guide;
mod limits;
mod pack;
mod packet_faults;
mod properties;
mod proposal;
mod pump;
mod recordings;
mod resync;
mod sample;
mod streams;
mod support;
mod timeline;
mod unions;
