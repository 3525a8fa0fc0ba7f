//! The two generators of bits that NumPy's streams come from, seeded as NumPy seeds them.

const WORDS: usize = 624;

#[derive(Clone)]
pub enum Bits {
    /// The Mersenne Twister, MT19937.
    Twister { key: Vec<u32>, position: usize },
    /// PCG64 with the XSL-RR output. `spare` is the unused half of a word.
    Pcg { state: u128, increment: u128, spare: Option<u32> },
}

const PCG_MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;

fn twister_key(seed: u32) -> Vec<u32> {
    let mut key = vec![seed; WORDS];
    for at in 1..WORDS {
        key[at] = (key[at - 1] ^ (key[at - 1] >> 30)).wrapping_mul(1_812_433_253).wrapping_add(at as u32);
    }
    key
}

fn next_of_pcg(state: &mut u128, increment: u128) -> u64 {
    *state = state.wrapping_mul(PCG_MULTIPLIER).wrapping_add(increment);
    ((*state >> 64) as u64 ^ *state as u64).rotate_right((*state >> 122) as u32)
}

#[cold]
fn twist(key: &mut [u32]) {
    const REACH: usize = 397;
    let key = &mut key[..WORDS];
    let mut step = |at: usize, next: usize, far: usize| {
        let joined = key[at] & 1 << 31 | key[next] & (u32::MAX >> 1);
        key[at] = key[far] ^ (joined >> 1) ^ ((joined & 1).wrapping_neg() & 0x9908_b0df);
    };
    // In runs in which no position wraps around, so that they vectorise.
    (0..WORDS - REACH).for_each(|at| step(at, at + 1, at + REACH));
    (WORDS - REACH..WORDS - 1).for_each(|at| step(at, at + 1, at + REACH - WORDS));
    step(WORDS - 1, 0, REACH - 1);
}

/// Eight well-mixed words from any amount of entropy: the algorithm of NumPy's `SeedSequence`.
fn spread(entropy: &[u32]) -> [u32; 8] {
    let hasher = |mut constant: u32, multiplier: u32| {
        move |value: u32| {
            let masked = value ^ constant;
            constant = constant.wrapping_mul(multiplier);
            let product = masked.wrapping_mul(constant);
            product ^ (product >> 16)
        }
    };
    let mix = |a: u32, b: u32| {
        let difference = a.wrapping_mul(0xca01_f9dd).wrapping_sub(b.wrapping_mul(0x4973_f715));
        difference ^ (difference >> 16)
    };
    let mut hash = hasher(0x43b0_d7e5, 0x931e_8875);
    let mut pool: [u32; 4] = std::array::from_fn(|at| hash(entropy.get(at).copied().unwrap_or(0)));
    for (source, target) in (0..4).flat_map(|source| (0..4).map(move |target| (source, target))).filter(|(a, b)| a != b)
    {
        pool[target] = mix(pool[target], hash(pool[source]));
    }
    for &word in entropy.iter().skip(4) {
        pool = pool.map(|old| mix(old, hash(word)));
    }
    let mut hash = hasher(0x8b51_f9dd, 0x58f3_8ded);
    std::array::from_fn(|at| hash(pool[at % 4]))
}

impl Bits {
    pub fn twister(seed: u32) -> Self {
        Self::Twister { key: twister_key(seed), position: WORDS }
    }

    pub fn twister_of_words(words: &[u32]) -> Self {
        let (mut key, mut at) = (twister_key(19_650_218), 1);
        let mut stir = |multiplier: u32, addend: &dyn Fn(u32) -> u32| {
            key[at] = (key[at] ^ (key[at - 1] ^ (key[at - 1] >> 30)).wrapping_mul(multiplier))
                .wrapping_add(addend(at as u32));
            at += 1;
            if at == WORDS {
                (key[0], at) = (key[WORDS - 1], 1);
            }
        };
        for (index, word) in (0..).zip(words).cycle().take(WORDS.max(words.len())) {
            stir(1_664_525, &|_| word.wrapping_add(index));
        }
        (1..WORDS).for_each(|_| stir(1_566_083_941, &u32::wrapping_neg));
        key[0] = 1 << 31;
        Self::Twister { key, position: WORDS }
    }

    /// `None` unless this is a state that the twister can be in.
    pub fn twister_at(key: Vec<u32>, position: usize) -> Option<Self> {
        (key.len() == WORDS && position <= WORDS && key.iter().any(|&word| word != 0))
            .then_some(Self::Twister { key, position })
    }

    pub fn pcg(entropy: &[u32]) -> Self {
        let words = spread(entropy).map(u128::from);
        let [start, sequence] =
            [0, 4].map(|at| words[at + 1] << 96 | words[at] << 64 | words[at + 3] << 32 | words[at + 2]);
        let increment = sequence << 1 | 1;
        Self::Pcg {
            state: increment.wrapping_add(start).wrapping_mul(PCG_MULTIPLIER).wrapping_add(increment),
            increment,
            spare: None,
        }
    }

    pub(super) fn is_twister(&self) -> bool {
        matches!(self, Self::Twister { .. })
    }

    #[inline]
    pub(super) fn next_u32(&mut self) -> u32 {
        match self {
            Self::Twister { key, position } => {
                if *position == WORDS {
                    twist(key);
                    *position = 0;
                }
                let mut word = key[*position];
                *position += 1;
                word ^= word >> 11;
                word ^= (word << 7) & 0x9d2c_5680;
                word ^= (word << 15) & 0xefc6_0000;
                word ^ (word >> 18)
            }
            Self::Pcg { state, increment, spare } => spare.take().unwrap_or_else(|| {
                let word = next_of_pcg(state, *increment);
                *spare = Some((word >> 32) as u32);
                word as u32
            }),
        }
    }

    #[inline]
    pub(super) fn next_u64(&mut self) -> u64 {
        match self {
            Self::Pcg { state, increment, .. } => next_of_pcg(state, *increment),
            Self::Twister { .. } => u64::from(self.next_u32()) << 32 | u64::from(self.next_u32()),
        }
    }

    /// In `[0, 1)`, with 53 bits.
    #[inline]
    pub(super) fn unit(&mut self) -> f64 {
        let bits = if self.is_twister() {
            u64::from(self.next_u32() >> 5) << 26 | u64::from(self.next_u32() >> 6)
        } else {
            self.next_u64() >> 11
        };
        bits as i64 as f64 / (1u64 << 53) as f64
    }

    /// From 0 to `most`, by rejecting masked words.
    #[inline]
    pub(super) fn masked(&mut self, most: u64) -> u64 {
        if most == 0 {
            return 0;
        }
        loop {
            let word = if most <= u64::from(u32::MAX) { u64::from(self.next_u32()) } else { self.next_u64() };
            let value = word & (u64::MAX >> most.leading_zeros());
            if value <= most {
                return value;
            }
        }
    }

    /// From 0 to `most`: by masking for the twister, and by Lemire's multiplication for PCG.
    #[inline]
    pub(super) fn up_to(&mut self, most: u64) -> u64 {
        if self.is_twister() || most == 0 {
            return self.masked(most);
        }
        let (width, count) = (if most <= u64::from(u32::MAX) { 32 } else { 64 }, u128::from(most) + 1);
        loop {
            let word = if width == 32 { u64::from(self.next_u32()) } else { self.next_u64() };
            let product = u128::from(word) * count;
            let low = product & ((1 << width) - 1);
            if low >= count || low >= (1 << width) % count {
                return (product >> width) as u64;
            }
        }
    }
}
