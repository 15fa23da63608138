package tex

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// class decides the space around an atom.
type class uint8

const (
	ordinary class = iota
	operator
	binary
	relation
	opening
	closing
	punctuation
	inner
	glue // explicit space or a change of style, which its neighbours ignore
)

// symbolNames lists commands by class, each name followed by its character.
var symbolNames = [...]string{
	ordinary: `alphaα betaβ gammaγ deltaδ epsilonϵ varepsilonε zetaζ etaη thetaθ varthetaϑ iotaι kappaκ lambdaλ
		muμ nuν xiξ omicronο piπ varpiϖ rhoρ varrhoϱ sigmaσ varsigmaς tauτ upsilonυ phiϕ varphiφ chiχ psiψ omegaω
		GammaΓ DeltaΔ ThetaΘ LambdaΛ XiΞ PiΠ SigmaΣ UpsilonΥ PhiΦ PsiΨ OmegaΩ
		infty∞ partial∂ nabla∇ ellℓ hbarℏ top⊤ bot⊥ prime′ forall∀ exists∃ neg¬ emptyset∅ varnothing∅ angle∠
		triangle△ square□ checkmark✓ vdots⋮ backslash\ vert| Vert‖ |‖ %% $$ ## && __`,
	operator: `sum∑ prod∏ bigcup⋃ bigcap⋂ int∫ iint∬ oint∮`,
	binary: `pm± mp∓ times× div÷ cdot⋅ ast∗ star⋆ circ∘ bullet∙ cap∩ cup∪ setminus∖ wedge∧ land∧ vee∨ lor∨
		oplus⊕ otimes⊗ odot⊙ dagger† intercal⊺`,
	relation: `lt< gt> le≤ leq≤ ge≥ geq≥ leqq≦ geqq≧ leqslant⩽ geqslant⩾ ne≠ neq≠ ll≪ gg≫ approx≈ sim∼ simeq≃ cong≅
		equiv≡ fallingdotseq≒ doteq≐ triangleq≜ propto∝ lesssim≲ gtrsim≳ mid∣ parallel∥ perp⟂ in∈ notin∉ ni∋
		subset⊂ subseteq⊆ supset⊃ supseteq⊇ to→ rightarrow→ leftarrow← gets← leftrightarrow↔ Rightarrow⇒ Leftarrow⇐
		Leftrightarrow⇔ longrightarrow⟶ Longrightarrow⟹ Longleftrightarrow⟺ implies⟹ iff⟺ mapsto↦ uparrow↑
		downarrow↓ therefore∴ because∵`,
	opening:     `{{ lbrace{ lbrack[ langle⟨ lfloor⌊ lceil⌈ lvert| lVert‖`,
	closing:     `}} rbrace} rbrack] rangle⟩ rfloor⌋ rceil⌉ rvert| rVert‖`,
	punctuation: `colon:`,
	inner:       `dots… ldots… cdots⋯ ddots⋱`,
}

const (
	functionNames = "arccos arcsin arctan arg cos cosh cot deg dim exp ker lg ln log sin sinh tan tanh"
	limitNames    = "argmax argmin det gcd inf lim max min Pr sup" // functions whose scripts go under them
	delimiters    = `()[]{}|‖⟨⟩⌊⌋⌈⌉/\`
)

type symbolTable struct {
	commands map[string]atom
	classes  map[rune]class // of characters typed directly
}

var symbols = sync.OnceValue(func() symbolTable {
	t := symbolTable{commands: map[string]atom{}, classes: map[rune]class{
		'+': binary, '−': binary, '=': relation, ':': relation, ',': punctuation, ';': punctuation,
		'(': opening, '[': opening, ')': closing, ']': closing, '!': closing, '?': closing,
	}}
	for c, list := range symbolNames {
		for entry := range strings.FieldsSeq(list) {
			r, size := utf8.DecodeLastRuneInString(entry)
			t.commands[entry[:len(entry)-size]] = atom{class: class(c), nucleus: symbol(r)}
			if _, known := t.classes[r]; !known {
				t.classes[r] = class(c)
			}
		}
	}
	for name := range strings.FieldsSeq(functionNames + " " + limitNames) {
		a := atom{class: operator, nucleus: text{content: strings.Replace(name, "argm", "arg\u2009m", 1), upright: true}}
		if slices.Contains(strings.Fields(limitNames), name) {
			a.limits = inDisplay
		}
		t.commands[name] = a
	}
	for name, mu := range map[string]space{",": 3, "thinspace": 3, ":": 4, ">": 4, ";": 5, "!": -3, " ": 5, "enspace": 9, "quad": 18, "qquad": 36} {
		t.commands[name] = atom{class: glue, nucleus: mu}
	}
	t.commands["displaystyle"] = atom{class: glue, nucleus: displayStyle}
	t.commands["textstyle"] = atom{class: glue, nucleus: textStyle}
	return t
})

// alphabet is a set of Unicode's mathematical letters: where its A, its Alpha and its 0 are.
// A zero keeps the plain character.
type alphabet struct{ latin, upperGreek, lowerGreek, digits rune }

var italic = alphabet{latin: '𝐴', lowerGreek: '𝛼'}

var alphabets = map[string]alphabet{
	"mathrm":     {lowerGreek: '𝛼'},
	"mathit":     {'𝐴', '𝛢', '𝛼', 0},
	"mathbf":     {'𝐀', '𝚨', '𝛂', '𝟎'},
	"boldsymbol": {'𝑨', '𝚨', '𝜶', '𝟎'},
	"bm":         {'𝑨', '𝚨', '𝜶', '𝟎'},
	"mathbb":     {latin: '𝔸', digits: '𝟘'},
	"mathcal":    {latin: '𝒜'},
	"mathsf":     {latin: '𝖠', digits: '𝟢'},
	"mathtt":     {latin: '𝙰', digits: '𝟶'},
}

// letterlike holds the letters that Unicode had before the alphabets, which leave gaps for them.
var letterlike = map[rune]rune{
	0x1D455: 'ℎ', 0x1D49D: 'ℬ', 0x1D4A0: 'ℰ', 0x1D4A1: 'ℱ', 0x1D4A3: 'ℋ', 0x1D4A4: 'ℐ', 0x1D4A7: 'ℒ', 0x1D4A8: 'ℳ',
	0x1D4AD: 'ℛ', 0x1D4BA: 'ℯ', 0x1D4BC: 'ℊ', 0x1D4C4: 'ℴ', 0x1D53A: 'ℂ', 0x1D53F: 'ℍ', 0x1D545: 'ℕ', 0x1D547: 'ℙ',
	0x1D548: 'ℚ', 0x1D549: 'ℝ', 0x1D551: 'ℤ',
}

// afterOmega is what follows ω in each Greek alphabet.
var afterOmega = []rune("∂ϵϑϰϕϱϖ")

// letter returns r as this alphabet draws it.
func (a alphabet) letter(r rune) rune {
	var first, offset rune
	switch {
	case '0' <= r && r <= '9':
		first, offset = a.digits, r-'0'
	case 'A' <= r && r <= 'Z':
		first, offset = a.latin, r-'A'
	case 'a' <= r && r <= 'z':
		first, offset = a.latin, 26+r-'a'
	case 'Α' <= r && r <= 'Ω':
		first, offset = a.upperGreek, r-'Α'
	case 'α' <= r && r <= 'ω':
		first, offset = a.lowerGreek, r-'α'
	case slices.Contains(afterOmega, r):
		first, offset = a.lowerGreek, 25+rune(slices.Index(afterOmega, r))
	}
	if first == 0 {
		return r
	}
	if older, ok := letterlike[first+offset]; ok {
		return older
	}
	return first + offset
}

// accents gives each accent's combining character. Those from widehat on cover their whole base.
var accents = map[string]accent{
	"hat": {mark: 0x302}, "tilde": {mark: 0x303}, "bar": {mark: 0x304}, "dot": {mark: 0x307}, "ddot": {mark: 0x308},
	"check": {mark: 0x30C}, "acute": {mark: 0x301}, "grave": {mark: 0x300}, "vec": {mark: 0x20D7},
	"widehat": {mark: 0x302, wide: true}, "widetilde": {mark: 0x303, wide: true},
}

// bigSizes gives the height in em of the fixed-size brackets; each also comes with l and r appended.
var bigSizes = map[string]float64{"big": 1.15, "Big": 1.6, "bigg": 2.3, "Bigg": 2.8}

// environments gives each environment's shape.
var environments = map[string]array{
	"aligned": {kind: aligned}, "align": {kind: aligned}, "align*": {kind: aligned}, "split": {kind: aligned},
	"gathered": {kind: gathered}, "cases": {kind: cases, open: '{'}, "matrix": {}, "array": {},
	"pmatrix": {open: '(', close: ')'}, "bmatrix": {open: '[', close: ']'}, "vmatrix": {open: '|', close: '|'},
}
