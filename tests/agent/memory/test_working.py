from agent.memory.working import WorkingMemory


def test_working_memory_evicts_the_least_relevant_and_not_the_oldest():
    memory = WorkingMemory("when is the venue deposit due?")
    old, lunch, flyers = (memory.add(text, 10, 0) for text in ("venue deposit: Friday", "lunch at noon", "flyers came"))
    assert memory.select(15) == {old}
    memory.set_search_words("flyers")
    assert memory.select(20) == {old, flyers}
    assert lunch in memory.select(30)
