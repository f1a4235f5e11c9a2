"""A small file of each format, written for these tests."""

SAMPLES = {
    "ice": """\
<I>
<$A>
<ICE-XY:S1B-039#64:1:A>
She 's lent <,> uh <.> m </.> my aunt <{> <[> a la<l>dder </[> <&> door bangs
<$Z>
<X>
<ICE-XY:S1B-039#X65:1:Z>
Tea anyone
<$B>
<ICE-XY:S1B-039#66:1:B>
<}> <-> Show him </-> <=> Show her </=> </}> <unclear> two words </unclear> the caf&eacute;
</I>
<I>
<$A>
<ICE-XY:S1B-039#67:2:A>
Tell <@> </@> the news
</I>
""",
    "bnc": """\
<bncDoc xml:id="QQ1"><teiHeader><title>A talk</title><person xml:id="PS7Q1" sex="f"><age>41</age></person>
<classCode>S meeting</classCode></teiHeader><stext><u who="PS7Q1"><s n="12"><w c5="PNP">We</w><w c5="VM0">'ll </w>
<w c5="VVI">pay </w><gap desc="last or full name" reason="anonymization"/><w c5="UNC">er </w><w c5="AT0">the </w>
<trunc><w c5="UNC">re </w></trunc><w c5="NN1">rent</w><c c5="PUN">.</c></s></u></stext></bncDoc>""",
    "bnc2014": """\
<text id="SQQ2"><header><speakerInfo><speaker id="S7001"><gender>F</gender></speaker></speakerInfo></header><body>
<u n="1" who="S7001">we posted it to <anon type="place"/> <pause dur="short"/> they never got it</u>
<u n="2" who="UNKFEMALE">give <anon type="name"/> <anon type="telephoneNumber"/> now</u></body></text>""",
    "tei": """\
<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><titleStmt><title>Letters</title></titleStmt></teiHeader><text>
<front><p>Edited by nobody.</p></front><body><p xml:id="p1"><hi>S</hi>he gave<note>A note.</note> the ferry-<lb
break="no"/>man <choice><sic>teh</sic><corr>the</corr></choice> fare&mdash;<del>twice</del>once.</p>
<lg><l>I owe the sea</l><l>a song</l></lg><p>He left <gap reason="torn"/> a ring.</p></body></text></TEI>""",
    "chat": """\
@UTF8
@Begin
@ID:\teng|Toys|CHI|2;06.|male|||Target_Child|||
*CHI:\t<give me> [//] give &-um Teddy@n the [/] the (.) ball [= red] ! \x15100_900\x15
%mor:\tv|give
*MOT:\tshall I give you +/.
*CHI:\txxx .
*MOT:\t+, a bana:na (be)cause you 0are
\thungry ?
*CHI:\tgimme [: give me] xxx &=laughs .
@End
""",
    "switchboard": """\
FILENAME:\t2001_1_2
=========================
sd          A.1 utt1: {C And } we [ se-, + sent ] my sister, {F uh, } --
b           B.2 utt1: Uh-huh. /
+           A.3 utt1: -- {D you know, } a ((wool)) coat <laughter>.  /  *[[a comment]]
sd          B.4 utt1: They gave (( )) to us. /
""",
    "santa-barbara": """\
0.00 1.20\tROY:    \t... (H) So I ga=ve him,
1.10 1.40\t#ANN:   \t[Mhm].
1.20 2.50\tROY:    \t[the] <X old X> ~Ford,
2.50 2.90\t>DOG:   \t((BARK))
2.90 3.50\tROY:    \t<@ as a jo=ke @>.
3.50 4.00\t        \tX @@ it\0 ran.
""",
    "coca": "\n##4001 @!SMITH : We 'll hand @ @ @ @ @ @ @ @ @ @ the keys . @(APPLAUSE) @!JONES: Thanks . \n"
    "##4002 <h> Prizes <p> The jury awarded Smith &amp; Sons a medal . \n",
    "conllu": """\
# newdoc id = one
# newpar
# sent_id = one-1
# speaker = Kim
# text = I can't lend you it.
1\tI\tI\tPRON\tPRP\t_\t4\tnsubj\t_\t_
2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_
2\tca\tcan\tAUX\tMD\t_\t4\taux\t_\t_
3\tn't\tnot\tPART\tRB\t_\t4\tadvmod\t_\t_
4\tlend\tlend\tVERB\tVB\t_\t0\troot\t_\t_
5\tyou\tyou\tPRON\tPRP\t_\t4\tiobj\t_\t_
6\tit\tit\tPRON\tPRP\t_\t4\tobj\t_\tSpaceAfter=No
7\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_

# newdoc id = two
1-2\tcannot\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
1\tcan\tcan\tAUX\t_\t_\t0\troot\t_\t_
2\tnot\tnot\tPART\t_\t_\t1\tadvmod\t_\t_
2.1\tgo\tgo\tVERB\t_\t_\t_\t_\t_\t_
3\t!\t!\tPUNCT\t_\t_\t1\tpunct\t_\t_
""",
    "vertical": """\
<doc id="d1" genre="blog">
<s>
Mum\tmum\tNN
sent\tsend\tVVD
us\twe\tPP
B&amp;B\tB&amp;B\tNP
vouchers\tvoucher\tNNS
<g/>
.\t.\tSENT
</s>
</doc>
<doc id="d2">
<s>
<\t<\tSYM
</s>
</doc>
""",
    "claws": """\
0000001 002 ----------------------------------------------------
0000001 010 We                          >   93 PPIS2
0000001 011 've                         <   93 VH0
0000001 020 sold                            93 [VVN/90] VVD/10
0000001 030 24                              93 MC
0000001 031 .                               03 .
""",
    "tagged": "``/`` The/at clerk/nn read/vbd us/ppo 1/2/cd a/at page/nn ''/'' ./.\nNobody/pn listened/vbd ./.\n",
    "trees": """\
( (CODE (SYM SpeakerB4) (. .) ))
( (S (EDITED (RM (-DFL- \\[)) (NP (PRP he)) (IP (-DFL- \\+))) (NP-SBJ-1 (PRP she))
    (VP (VBD owed) (NP (-NONE- *T*-1)) (NP (PRP us)) (NP (CD 1\\/2) (-LRB- -LRB-) (NN cash) (-RRB- -RRB-)))
    (. .) (-DFL- E_S) ))
""",
    "webanno": """\
#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue
#T_SP=webanno.custom.Clause|kind


#Sentence.id=s1
#Text=Hi.
1-1\t0-2\tHi\tUH\t_\t
1-2\t2-3\t.\t.\t_\t

#Text=😊 Give it.
2-1\t4-6\t😊\tSYM\t_\t
2-2\t7-11\tGive\tVB\tmain\\_clause[1]|*[2]\t
2-3\t12-14\tit\tPRP\tmain\\_clause[1]\t
2-4\t14-15\t.\t.\t_\t
""",
    "concordance": "File\tLeft Context\tHit\tRight Context\n"
    "a.txt\tthe twins a kite and then \tshowed\t it to the neighbours\n"
    "b.txt\tI \tgave\t up\n"
    "a.txt\tlast week she \tgave\t the twins a kite and then showed it\n",
    "table": "Speaker\tAge\tUtterance\nann\t30\tWho gave you that?\nbob\t41\tMy uncle sent it to me.\n",
    "xml": "<!DOCTYPE html><html><head><title>Shop</title></head><body><p>We offer <b>you</b> a deal<br>today"
    "<script>var x;</script><p>Really.",
    "plain": "She gave him a book.\n",
}
