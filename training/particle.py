"""Fit the regression that tells particles from adverbs and prepositions, on the English Web Treebank's trees.

python -m training.particle TREEBANK
"""

from pathlib import Path

import numpy as np
import typer
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from alternant.alternations.declaration import Settings
from alternant.alternations.particle.finder import WEIGHTS, ParticleDetector
from alternant.language.parse import parse_lazily
from alternant.language.sentences import with_sentences
from alternant.language.tables import write_table
from training.treebank import particle_verbs, texts_and_trees


def main(treebank: Path) -> None:
    detector = ParticleDetector(Settings())
    cues, labels, groups, wanted = [], [], [], 0
    for document, trees in texts_and_trees(treebank, "EWT"):
        gold = particle_verbs(trees)
        wanted += sum(variant != "fronted" for variant in gold.values())
        places = list(with_sentences(document, detector.scan(document)))
        for (_, word), parse in zip(places, parse_lazily((document, sentence) for sentence, _ in places), strict=True):
            if (instance := detector.find(parse, word)) and not detector.excluded_by(instance):
                cues.append(dict.fromkeys(detector.cues(instance), 1))
                labels.append(gold.get(instance.anchor_span.start) == instance.variant)
                groups.append(document.name)
    vectorizer, model = DictVectorizer(sparse=False), LogisticRegression(C=0.5, fit_intercept=False)
    matrix = vectorizer.fit_transform(cues)
    accepted = cross_val_predict(model, matrix, labels, groups=groups, cv=GroupKFold(10))
    hits = np.sum(accepted & labels)
    print(
        f"{sum(labels)} of {wanted} among {len(labels)} candidates; tenfold F {2 * hits / (accepted.sum() + wanted):.3f}"
    )
    weights = zip(vectorizer.feature_names_, model.fit(matrix, labels).coef_[0], strict=True)
    write_table(WEIGHTS, {cue: f"{weight:.3f}" for cue, weight in weights})


if __name__ == "__main__":
    typer.run(main)
