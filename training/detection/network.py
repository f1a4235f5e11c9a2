"""The encoder: the lower layers of MiniLM, which read a sentence once, and the light layers that each task adds."""

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import relu
from transformers import AutoModel

from alternant.language.pieces import SHAPES
from training.bert import Layer, dropped
from training.detection.scheme import QUALITIES, RELATIONS, TAGS, TASKS, Task

BASE = "sentence-transformers/all-MiniLM-L12-v2"
LAYERS = 4  # for the same time in training, six parse no better
MOST_PIECES = 160  # any further ones share the last place
LINKS = ("head", "first", "last")  # from each word to its head, and to the edges of the phrase that it heads
KEY_WIDTH, HIDDEN, FARTHEST = 64, 192, 24
NEVER = -1e4
# The columns of a word's scores. A relation's score is the sum of the word's own and its head's.
COLUMNS = {"tag": len(TAGS), "own relation": len(RELATIONS), "head's relation": len(RELATIONS), "salience": 1} | {
    name: len(levels) for name, levels in QUALITIES.items()
}


def base_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_pretrained(BASE)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def by_distance(table: Tensor, sources: Tensor, length: int) -> Tensor:
    """For each source, place and column of the table, a score for how far apart they are. Place 0 is outside."""
    places = torch.arange(length)
    distances = (places - sources[:, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST + 1
    return nn.functional.embedding(distances * (places > 0), table)


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        base = AutoModel.from_pretrained(BASE)
        embeddings, self.width = base.embeddings, base.config.hidden_size
        self.words = embeddings.word_embeddings.requires_grad_(False)  # so unseen words stay among the seen ones
        self.places = nn.Parameter(
            embeddings.position_embeddings.weight.data[:MOST_PIECES] + embeddings.token_type_embeddings.weight.data[0]
        )
        self.norm = embeddings.LayerNorm
        self.layers = nn.ModuleList(Layer(layer) for layer in base.encoder.layer[:LAYERS])
        self.shapes = nn.Embedding(len(SHAPES), self.width)
        nn.init.zeros_(self.shapes.weight)
        self.scores = nn.Linear(self.width, sum(COLUMNS.values()))
        self.link = nn.Linear(self.width, 2 * len(LINKS) * KEY_WIDTH)
        self.distances = nn.Parameter(torch.zeros(2 * FARTHEST + 2, len(LINKS)))

    def forward(self, ids: Tensor, shapes: Tensor, firsts: Tensor, visible: Tensor | None = None) -> tuple[Tensor, ...]:
        """Each word's state and scores, and for each kind of link the scores from each word to each."""
        places = torch.arange(ids.shape[1]).clamp(max=MOST_PIECES - 1)
        states = self.norm(self.words(ids) + self.shapes(shapes) + self.places[places])
        states = dropped(states, self.training)
        for layer in self.layers:
            states = layer(states, visible)
        batch, length = firsts.shape
        rows = firsts + ids.shape[1] * torch.arange(batch)[:, None]
        states = states.reshape(-1, self.width).index_select(0, rows.flatten()).reshape(batch, -1, self.width)
        queries, keys = self.link(states).reshape(batch, -1, 2 * len(LINKS), KEY_WIDTH).transpose(1, 2).chunk(2, 1)
        near = by_distance(self.distances, torch.arange(length), length).permute(2, 0, 1)
        return states, self.scores(states), queries @ keys.transpose(2, 3) * KEY_WIDTH**-0.5 + near


class TaskLayers(nn.Module):
    """Points from an anchor to its parts, then answers the questions. `alternations.learned.layers` runs the same."""

    def __init__(self, task: Task, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, len(task.parts) * KEY_WIDTH)
        self.key = nn.Linear(width, KEY_WIDTH, bias=False)
        self.distances = nn.Parameter(torch.zeros(2 * FARTHEST + 2, len(task.parts)))
        self.hidden = nn.Linear((1 + len(task.parts)) * width, HIDDEN)
        self.answers = nn.Linear(HIDDEN, sum(map(len, task.questions.values())))

    def forward(self, states: Tensor, anchors: Tensor, allowed: Tensor) -> tuple[Tensor, Tensor]:
        """One anchor in each row of `states`. `allowed` is anchors × parts × words."""
        own = states.flatten(0, 1).index_select(0, anchors + states.shape[1] * torch.arange(len(anchors)))
        queries = self.query(own).reshape(len(anchors), -1, KEY_WIDTH) @ self.key.weight * KEY_WIDTH**-0.5
        pointers = queries @ states.transpose(1, 2) + by_distance(self.distances, anchors, states.shape[1]).mT
        pointers = pointers.masked_fill(~allowed, NEVER).log_softmax(-1)
        seen = torch.cat([own, (pointers.exp() @ states).flatten(1)], 1)
        return pointers, self.answers(relu(self.hidden(dropped(seen, self.training))))


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.tasks = nn.ModuleDict({name: TaskLayers(task, self.encoder.width) for name, task in TASKS.items()})
