"""From counts to a lexicon, by any of the three recipes."""

from dataclasses import dataclass

from ..errors import MetaphorError
from ..pairs.calibration import DecisionPoint
from ..pairs.method import DEFAULT
from .clusters import GRAPH_NOUNS, Level
from .counts import Counts
from .lexicon import Lexicon
from .mappings import default_lexicon, noun_clusters
from .method import BERT, JENSEN_SHANNON
from .space import Domains, NounSpace
from .thesis import Encode, bert_distances, thesis_lexicon
from .usage import MOST_NOUNS, Usage

# The mean size of a cluster at the level that did best on dev data.
_CLUSTER_SIZES = {DEFAULT: 7, JENSEN_SHANNON: 15, BERT: 15}
# In the thesis's recipes, a listed pair measures 0.5 or more and any other 0.
_LISTED = DecisionPoint(at=0.25, spread=0.25)
DECISION_POINTS = {
    DEFAULT: DecisionPoint(at=0.0, spread=1.0),
    JENSEN_SHANNON: _LISTED,
    BERT: _LISTED,
}


@dataclass(frozen=True)
class Recipe:
    variant: str
    domains: Domains
    kinds: Domains | None = None
    level: int | None = None
    seed: int = 0
    encode: Encode | None = None
    most_phrases: int = 10

    def build(self, counts: Counts) -> Lexicon:
        """Domains that the corpus lacks are left out."""
        wanted = {noun for nouns in self.domains.values() for noun in nouns}
        usage = Usage.of(counts, wanted, MOST_NOUNS if self.variant == DEFAULT else GRAPH_NOUNS)
        domains = {
            name: found
            for name, nouns in self.domains.items()
            if (found := tuple(usage.nouns[row] for row in usage.rows(nouns)))
        }
        if not domains:
            raise MetaphorError(
                "No source domain has a noun that is common in the corpus. List lemmas in the "
                f"corpus's language, such as its commonest: {', '.join(usage.nouns[:5])}."
            )
        level = Level(self.level, _CLUSTER_SIZES[self.variant])
        if self.variant == DEFAULT:
            space = NounSpace.of(usage, domains, self.kinds, self.seed)
            clusters = noun_clusters(usage, space, level, self.seed)
            return default_lexicon(usage, space, clusters, domains)
        if self.variant == JENSEN_SHANNON:
            return thesis_lexicon(usage, domains, level, self.seed)
        if self.encode is None:
            raise MetaphorError("The bert variant needs an encoder. Give `encode`.")
        distances = bert_distances(usage, self.encode, self.most_phrases)
        return thesis_lexicon(usage, domains, level, self.seed, distances)
