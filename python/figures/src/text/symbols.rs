//! TeX's names for characters.

const NAMED: &str = "alphaα betaβ gammaγ deltaδ epsilonϵ varepsilonε zetaζ etaη thetaθ varthetaϑ iotaι kappaκ lambdaλ \
    muμ nuν xiξ piπ varpiϖ rhoρ varrhoϱ sigmaσ varsigmaς tauτ upsilonυ phiϕ varphiφ chiχ psiψ omegaω GammaΓ DeltaΔ \
    ThetaΘ LambdaΛ XiΞ PiΠ SigmaΣ UpsilonΥ PhiΦ PsiΨ OmegaΩ times× cdot⋅ div÷ pm± mp∓ ast∗ star⋆ circ∘ bullet∙ oplus⊕ \
    otimes⊗ odot⊙ cap∩ cup∪ wedge∧ land∧ vee∨ lor∨ setminus∖ leq≤ le≤ geq≥ ge≥ neq≠ ne≠ approx≈ sim∼ simeq≃ cong≅ equiv≡ \
    propto∝ ll≪ gg≫ in∈ notin∉ subset⊂ subseteq⊆ supset⊃ supseteq⊇ perp⊥ parallel∥ mid∣ to→ rightarrow→ leftarrow← gets← \
    leftrightarrow↔ Rightarrow⇒ Leftarrow⇐ Leftrightarrow⇔ longrightarrow⟶ mapsto↦ uparrow↑ downarrow↓ infty∞ partial∂ \
    nabla∇ sum∑ prod∏ int∫ oint∮ forall∀ exists∃ neg¬ emptyset∅ ellℓ hbarℏ Reℜ Imℑ alephℵ angle∠ degree° prime′ top⊤ \
    bot⊥ dagger† ldots… dots… cdots⋯ vdots⋮ langle⟨ rangle⟩ lfloor⌊ rfloor⌋ lceil⌈ rceil⌉ vert| lvert| rvert| Vert‖ \
    lVert‖ rVert‖ |‖ AAÅ checkmark✓ triangle△ diamond⋄ backslash\\";

const ACCENTS: &str = "hatˆ widehatˆ bar¯ tilde˜ widetilde˜ dot˙ ddot¨ checkˇ breve˘ acute´ vec→";

pub const FUNCTIONS: &str = "arccos arcsin arctan arg cos cosh cot csc deg det dim exp gcd inf ker lg lim ln log max min \
    Pr sec sin sinh sup tan tanh";

pub const RELATIONS: &str = "=<>:≤≥≠≈∼≃≅≡∝≪≫∈∉⊂⊆⊃⊇⊥∥∣→←↔⇒⇐⇔⟶↦";
pub const OPERATORS: &str = "+−*×⋅÷±∓∗⋆∘∙⊕⊗⊙∩∪∧∨∖";

/// Capitals, with the plain letter where DejaVu Sans has no such form.
pub const SCRIPT: &str = "AℬCDℰℱGℋℐJKℒℳNOPQℛSTUVWXYZ";
pub const DOUBLE_STRUCK: &str = "𝔸𝔹ℂ𝔻𝔼𝔽𝔾ℍ𝕀𝕁𝕂𝕃𝕄ℕ𝕆ℙℚℝ𝕊𝕋𝕌𝕍𝕎𝕏𝕐ℤ";

/// Each word of a table is a name and then one character.
fn look_up(table: &str, name: &str) -> Option<char> {
    table.split(' ').find_map(|word| {
        let mut characters = word.chars();
        characters.next_back().filter(|_| characters.as_str() == name)
    })
}

pub fn named(name: &str) -> Option<char> {
    look_up(NAMED, name)
}

pub fn accent(name: &str) -> Option<char> {
    look_up(ACCENTS, name)
}
