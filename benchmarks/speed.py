"""Training and generation speed, side by side with stock transformers and CTranslate2. Run it on an idle machine.

    python benchmarks/speed.py training
    python benchmarks/speed.py mask
    python benchmarks/speed.py generation [--model FOLDER]        # needs: pip install ".[benchmark]"
    python benchmarks/speed.py stock --seconds 400                 # the stock recipe's scores after that long

Each side runs in a process of its own, so that its peak memory is its own.
"""

import argparse
import resource
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

FAST_RECIPE = Path(__file__).parents[1] / "examples" / "recipes" / "fast.yaml"
DEFAULT_MODEL = Path(__file__).parents[1] / "src" / "logic2text" / "default_model"
WARM_UP_STEPS = 3
SINGLE_FORMS = 15


def alone(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_with_peak_memory, function, *arguments).result()


def _with_peak_memory(function, *arguments):
    return function(*arguments) | {"MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000}


def records_of(split, count=None):
    from tablelogic.io.corpora import read_corpus

    records = read_corpus("logic2text", split)
    return Random(0).sample(records, count) if count else records


def scores_of(records, sentences):
    from tablelogic.evaluation.scores import score

    scores = score(records, sentences)
    return {"BLEC*": scores["blec_star"]["score"], "BLEU": scores["bleu"]["score"]}


def stock_trainer(recipe, folder):
    """Stock T5 on the paper's input, with the Trainer's default settings."""
    from transformers import (
        AutoTokenizer,
        DataCollatorForSeq2Seq,
        Seq2SeqTrainer,
        Seq2SeqTrainingArguments,
        T5ForConditionalGeneration,
    )

    from logic2text import Logic2TextProcessor

    model = T5ForConditionalGeneration.from_pretrained(recipe.backbone)
    processor = Logic2TextProcessor(AutoTokenizer.from_pretrained(recipe.backbone), use_structure_mask=False)
    arguments = Seq2SeqTrainingArguments(
        folder, max_steps=recipe.steps, per_device_train_batch_size=recipe.batch_size, save_strategy="no"
    )
    examples = [processor.encode(record) for record in records_of("train")]
    return Seq2SeqTrainer(model, arguments, DataCollatorForSeq2Seq(processor.tokenizer, model), examples), processor


def our_trainer(recipe, folder):
    """As `run.fit` builds it, less validation and checkpoints."""
    from transformers import Seq2SeqTrainer

    from logic2text import DataCollatorWithStructureMask
    from logic2text.training import run
    from logic2text.training.limited_vocabulary import LimitedVocabularyCallback

    model, processor, examples = run.prepare(recipe, records_of("train"))
    arguments = replace(
        run.training_arguments(recipe),
        output_dir=folder,
        eval_strategy="no",
        save_strategy="no",
        load_best_model_at_end=False,
    )
    collator, callbacks = (
        DataCollatorWithStructureMask(processor),
        [LimitedVocabularyCallback(processor.output_vocabulary)],
    )
    return Seq2SeqTrainer(model, arguments, collator, examples, callbacks=callbacks), processor


def train(build, steps, validate=False):
    from transformers import PrinterCallback, ProgressCallback, TrainerCallback

    from logic2text.generation.writer import Writer
    from logic2text.loading import load_backbone
    from logic2text.training import Recipe

    ends = []

    class Clock(TrainerCallback):
        def on_step_end(self, *arguments, **keywords):
            ends.append(time.perf_counter())

    recipe = replace(Recipe.load(FAST_RECIPE), steps=steps)
    with TemporaryDirectory() as folder:
        trainer, processor = build(recipe, folder)
        trainer.add_callback(Clock)
        if not validate:
            trainer.remove_callback(ProgressCallback)
            trainer.remove_callback(PrinterCallback)
        trainer.train()
    timed = ends[WARM_UP_STEPS - 1 :]
    result = {"examples/s": recipe.batch_size * (len(timed) - 1) / (timed[-1] - timed[0])}
    if validate:
        records = records_of("validation")
        model, _ = load_backbone(recipe.backbone, processor.use_structure_mask)  # so that it too takes the fast path
        model.load_state_dict(trainer.model.state_dict())
        sentences = Writer(model, processor).sentences(records)
        result |= {
            "examples": steps * recipe.batch_size,
            "seconds": ends[-1] - ends[0],
            **scores_of(records, sentences),
        }
    return result


def mask_cost(batches):
    """Each batch is collated, run and differentiated with and without its mask, in alternating order.

    The optimiser's time is left out of both, which can only overstate the mask's share of a step.
    """
    from logic2text import DataCollatorWithStructureMask
    from logic2text.training import Recipe
    from logic2text.training.limited_vocabulary import LimitedVocabularyCallback

    with TemporaryDirectory() as folder:
        trainer, processor = our_trainer(Recipe.load(FAST_RECIPE), folder)
    model, collate = trainer.model.train(), DataCollatorWithStructureMask(processor.tokenizer)
    model.config.use_structure_mask = False
    trainer.pop_callback(LimitedVocabularyCallback).on_train_begin(trainer.args, None, None, model=model)
    ratios = []
    for number in range(batches):
        masked = [trainer.train_dataset[8 * number + offset] for offset in range(8)]
        sides = {True: masked, False: [{k: v for k, v in example.items() if k != "structure"} for example in masked]}
        seconds = {}
        for has_mask in sorted(sides, reverse=number % 2 == 1):
            start = time.perf_counter()
            model(**collate(sides[has_mask]), use_cache=False).loss.backward()
            seconds[has_mask] = time.perf_counter() - start
            model.zero_grad()
        ratios.append(seconds[True] / seconds[False])
    return {
        "median cost, %": 100 * (statistics.median(ratios) - 1),
        "standard error": 100 * statistics.stdev(ratios) / batches**0.5,
    }


def writer_for(folder, exact=False):
    from logic2text.generation.writer import Writer
    from logic2text.loading import load_trained

    return Writer(*load_trained(folder), exact)


def our_generator(folder):
    return writer_for(folder).sentences


def stock_generator(folder):
    """Stock `generate`, with the mask, on batches of 10 in the records' order."""
    writer = writer_for(folder, exact=True)

    def generate(records):
        return [beams[0] for at in range(0, len(records), 10) for beams in writer.propose(records[at : at + 10])]

    return generate


def convert_for_ctranslate2(folder, target):
    from ctranslate2.converters import TransformersConverter
    from transformers import T5Config, T5ForConditionalGeneration

    from logic2text.loading import load_trained

    model, processor = load_trained(folder)
    settings = {name: value for name, value in model.config.to_dict().items() if name not in ("model_type", "auto_map")}
    stock = T5ForConditionalGeneration(T5Config(**settings))
    if not model.config.tie_word_embeddings:  # T5's config ties them whatever it is told
        stock.lm_head, stock.config.tie_word_embeddings = model.lm_head, False
    stock.load_state_dict(model.state_dict())
    for part in (stock, processor.tokenizer):
        part.save_pretrained(f"{target}/stock")
    TransformersConverter(f"{target}/stock").convert(f"{target}/int8", quantization="int8")
    return {}


def ctranslate2_generator(folder, converted, workers, batch_size):
    """The same weights, input and beam width, without the mask, which it cannot take."""
    import ctranslate2
    import torch
    from transformers import GenerationConfig

    from logic2text import Logic2TextProcessor

    processor, settings = Logic2TextProcessor.from_pretrained(folder), GenerationConfig.from_pretrained(folder)
    threads = {"inter_threads": workers, "intra_threads": max(1, torch.get_num_threads() // workers)}
    translator, tokenizer = (
        ctranslate2.Translator(f"{converted}/int8", compute_type="int8", **threads),
        processor.tokenizer,
    )

    def generate(records):
        sources = [
            tokenizer.convert_ids_to_tokens(processor.encode(r, with_sentence=False)["input_ids"]) for r in records
        ]
        results = translator.translate_batch(
            sources,
            beam_size=settings.num_beams,
            max_decoding_length=settings.max_new_tokens,
            max_batch_size=batch_size,
        )
        best = [processor.decode(tokenizer.convert_tokens_to_ids(result.hypotheses[0])) for result in results]
        return list(map(processor.restore, best, records))

    return generate


def generate(count, build, folder, *settings):
    from transformers import AutoTokenizer

    import logic2text  # noqa: F401  (registers the config that AutoTokenizer reads)

    records, write = records_of("validation", count), build(folder, *settings)
    delays = []
    for record in records[:SINGLE_FORMS]:
        start = time.perf_counter()
        write([record])
        delays.append(time.perf_counter() - start)
    start = time.perf_counter()
    sentences = write(records)
    seconds = time.perf_counter() - start
    tokens = sum(map(len, AutoTokenizer.from_pretrained(folder)(sentences)["input_ids"]))
    speeds = {
        "sentences/s": len(records) / seconds,
        "tokens/s": tokens / seconds,
        "one form, ms": 1000 * statistics.median(delays),
    }
    return speeds | scores_of(records, sentences)


def print_table(results, compared=()):
    """`compared` names the figures to give as ratios too: the first row's over each row's."""
    ours = next(iter(results.values()))
    print(f"\n| | {' | '.join([*ours, *(f'ours ÷ this, {name}' for name in compared)])} |")
    print("|---" * (1 + len(ours) + len(compared)) + "|")
    for name, result in results.items():
        cells = [f"{value:,.0f}" if value >= 200 else f"{value:.2f}" for value in result.values()]
        print(f"| {name} | {' | '.join(cells + [f'{ours[figure] / result[figure]:.2f}' for figure in compared])} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=("training", "mask", "generation", "stock"))
    parser.add_argument("--model", default=str(DEFAULT_MODEL), help="a trained T5 model's folder")
    parser.add_argument("--records", type=int, help="how many validation records to generate from (default: all)")
    parser.add_argument("--seconds", type=float, default=400, help="how long the stock recipe trains")
    parser.add_argument("--no-stock", action="store_true", help="leave out stock `generate`, the slowest side")
    options = parser.parse_args()
    if options.part == "training":
        results = {"fast recipe": alone(train, our_trainer, 128), "stock recipe": alone(train, stock_trainer, 40)}
        print_table(results, ["examples/s"])
    elif options.part == "mask":
        print_table({"the mask": alone(mask_cost, 60)})
    elif options.part == "stock":
        steps = round(options.seconds * alone(train, stock_trainer, 15)["examples/s"] / 8)
        print_table({"stock recipe": alone(train, stock_trainer, steps, True)})
    else:
        with TemporaryDirectory() as converted:
            alone(convert_for_ctranslate2, options.model, converted)
            sides = {
                "ours": (our_generator, options.model),
                "CTranslate2 int8, one worker": (ctranslate2_generator, options.model, converted, 1, 64),
                "CTranslate2 int8, two workers": (ctranslate2_generator, options.model, converted, 2, 32),
            }
            if not options.no_stock:
                sides["stock `generate`"] = (stock_generator, options.model)
            results = {name: alone(generate, options.records, *side) for name, side in sides.items()}
        print_table(results, ["sentences/s", "tokens/s", "one form, ms"])


if __name__ == "__main__":
    main()
