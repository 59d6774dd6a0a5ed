"""Work that is handed to an executor, or kept in this process."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from stakes.workers import Workers


@pytest.mark.parametrize("only_for_long_work", [False, True])
@pytest.mark.parametrize("wanted", [[], [0], [0, 1, 2]])
def test_each_job_gives_one_result_however_few_there_are(wanted, only_for_long_work):
    jobs = [lambda number=number: number for number in wanted]
    with ThreadPoolExecutor(1) as pool:
        assert sorted(Workers(pool, only_for_long_work).results(jobs)) == wanted
