/// What the tracer needs from you.
pub trait Platform {
    /// The time, in cycles of the stream's clock. It must not go back. Any value will do if there
    /// is no clock.
    fn now(&mut self) -> u64;

    /// Takes the next bytes of the data stream. It returns false to refuse them all, in which case
    /// the event that needed the room is dropped.
    fn send(&mut self, bytes: &[u8]) -> bool;

    /// Called before each use of the buffer, for what several tracers share, such as a serial port.
    fn lock(&mut self) {}

    /// Called after each use of the buffer.
    fn unlock(&mut self) {}
}

/// The writer of one data stream.
///
/// Each `trace_` method returns false if its event is dropped: there was no room for it, or an
/// argument does not fit its field.
pub struct Tracer<'a, P> {
    /// The clock, and the way out.
    pub platform: P,
    packet: Packet<'a>,
    /// It is zero from `at` on, so padding needs no writing.
    buffer: &'a mut [u8],
    /// Positions are in bits from the start of the buffer.
    at: usize,
    /// While no packet is open, this is 0 and nothing fits.
    limit: usize,
    first: usize,
    capacity: usize,
    last_time: u64,
    begin_time: u64,
    sequence_number: u64,
    reported: u64,
    discarded: u64,
}

impl<'a, P: Platform> Tracer<'a, P> {
    #[inline]
    fn start(buffer: &'a mut [u8], platform: P, packet: Packet<'a>) -> Self {
        buffer.fill(0);
        let capacity = 8 * buffer.len().min(LARGEST_PACKET);
        let (limit, first, last_time, begin_time) = (0, 0, 0, 0);
        let (sequence_number, reported, discarded) = (0, 0, 0);
        Self {
            platform,
            packet,
            buffer,
            at: 1,
            limit,
            first,
            capacity,
            last_time,
            begin_time,
            sequence_number,
            reported,
            discarded,
        }
    }

    /// How many events were dropped.
    pub fn discarded(&self) -> u64 {
        self.discarded
    }

    /// Sends what is in the buffer. It returns false if that was refused, and may be called again.
    #[inline]
    pub fn flush(&mut self) -> bool {
        if !HAS_PACKETS {
            return true;
        }
        let now = self.enter();
        let has_losses = self.discarded != self.reported;
        let is_open = self.limit != 0 || (has_losses && self.make_room(now));
        let is_done = if is_open { self.close_packet(now) } else { !has_losses };
        self.leave(is_done)
    }

    #[inline]
    fn clear(&mut self, bits: usize) {
        self.buffer.get_mut(..bits.div_ceil(8)).unwrap_or_default().fill(0);
    }

    #[inline]
    fn send(&mut self, start: usize, end: usize) -> bool {
        start == end || self.buffer.get(start..end).is_some_and(|bytes| self.platform.send(bytes))
    }

    /// In a stream with no packets, sends the bytes from `at` up to `end`, or else takes them back.
    fn hand_over(&mut self, end: usize) -> bool {
        let is_sent = self.send(self.at / 8, end / 8);
        self.clear(end);
        if is_sent {
            // Alignment counts from the start of the stream, so the position keeps its remainder.
            self.at = end & (LARGEST_ALIGNMENT - 1);
        }
        is_sent
    }

    #[inline]
    fn open_packet(&mut self, now: u64) -> bool {
        self.begin_time = now;
        let first = self.start_packet(now, !HAS_PACKETS);
        if first > self.capacity {
            return false;
        }
        self.at = if HAS_PACKETS { first } else { 0 };
        if !HAS_PACKETS && !self.hand_over(first) {
            self.at = 1;
            return false;
        }
        (self.first, self.limit) = (first, self.capacity);
        // This is all that every reader knows of the clock at the start of a packet.
        self.last_time = now & BEGIN_TIME_MASK;
        true
    }

    #[inline]
    fn close_packet(&mut self, now: u64) -> bool {
        self.start_packet(now, true);
        if !self.send(0, self.at.div_ceil(8)) {
            return false;
        }
        self.clear(self.at);
        self.sequence_number = self.sequence_number.wrapping_add(1);
        (self.reported, self.limit, self.at) = (self.discarded, 0, 1);
        true
    }

    /// Starts a new packet, unless that would give no more room.
    #[cold]
    fn make_room(&mut self, now: u64) -> bool {
        let is_closed =
            self.limit == 0 || (HAS_PACKETS && self.at != self.first && self.close_packet(now));
        is_closed && self.capacity != 0 && self.open_packet(now)
    }

    #[inline]
    fn enter(&mut self) -> u64 {
        self.platform.lock();
        self.platform.now()
    }

    #[inline]
    fn leave(&mut self, result: bool) -> bool {
        self.platform.unlock();
        result
    }

    #[cold]
    fn drop_event(&mut self) -> bool {
        self.discarded = self.discarded.wrapping_add(1);
        self.leave(false)
    }

    #[inline]
    fn end_event(&mut self, end: usize, now: u64) -> bool {
        if HAS_PACKETS {
            self.at = end;
        } else if !self.hand_over(end) {
            return self.drop_event();
        }
        self.last_time = now;
        self.leave(true)
    }
}
